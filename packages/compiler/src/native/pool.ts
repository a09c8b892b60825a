/*
 * The threads of the native runtime. A shared kernel has one part for each of its threads. A helper takes only its own
 * part, whose data is then already in its cache. The caller takes the first, and then any that is still free, so a
 * helper that is asleep or has no core delays nothing. One that loses its core in the middle of a part does, so on a busy
 * machine the pool rests, and the caller takes every part.
 */

export const POOL_NAME = 'rl_pool';
export const EACH_NAME = 'rl_each';

/** What generated code knows of a pool: the first member. A part may run on any thread. */
export const POOL_TYPES = `typedef void(*job)(float**pointers,long long part);
typedef void(**pool)(void*self,job work,float**pointers,int parts);`;

/** A helper spins for this long after its last part, which bridges the gaps within and between steps, and then sleeps. */
const SPIN_NANOSECONDS = 300_000;
/** After this long, it offers its core to others between looks. */
const YIELD_NANOSECONDS = 20_000;
/** One that has slept for this long ends, and is started again when it is needed. */
const IDLE_SECONDS = 2;
/**
 * The pool keeps a balance of the time that helpers have saved and lost, up to `most`. One kernel adds at most `gain`, and a
 * wait counts as a loss once it exceeds the caller's own part by `slack`. In nanoseconds.
 */
const BALANCE = { most: 8_000_000, gain: 200_000, slack: 100_000 };
/** When the balance runs out the pool rests: twice as long each time, until the balance has been full again. */
const REST = { first: 10_000_000, longest: 1_000_000_000 };

export const POOL_SOURCE = `#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
${POOL_TYPES}
#ifdef __x86_64__
#define PAUSE() ({ __asm__ volatile("pause"); })
#else
#define PAUSE() ({ __asm__ volatile("yield"); })
#endif
enum { DONE, OFFERED, TAKEN };
enum { ABSENT, ASLEEP, AWAKE };
typedef struct {
  _Alignas(128) atomic_int part;
  atomic_int helper;
  job work;
  float **pointers;
  int number;
  pthread_mutex_t lock;
  pthread_cond_t wake;
} Slot;
typedef struct {
  void (*share)(void *, job, float **, int);
  long long balance, rest, restsUntil;
  Slot slots[];
} Pool;

static int take(Slot *slot) {
  int offered = OFFERED;
  if (slot->part != OFFERED || !atomic_compare_exchange_strong(&slot->part, &offered, TAKEN)) return 0;
  slot->work(slot->pointers, slot->number);
  slot->part = DONE;
  return 1;
}

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *help(void *argument) {
  Slot *slot = argument;
  for (int stays = 1; stays;) {
    for (long long since = now(), idle; (idle = now() - since) < ${SPIN_NANOSECONDS};)
      if (take(slot)) since = now();
      else if (idle < ${YIELD_NANOSECONDS}) PAUSE();
      else sched_yield();
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += ${IDLE_SECONDS};
    pthread_mutex_lock(&slot->lock);
    slot->helper = ASLEEP;
    while (slot->helper == ASLEEP && pthread_cond_timedwait(&slot->wake, &slot->lock, &deadline) != ETIMEDOUT) {}
    stays = slot->helper == AWAKE;
    if (!stays) slot->helper = ABSENT;
    pthread_mutex_unlock(&slot->lock);
  }
  return 0;
}

static void rouse(Slot *slot) {
  pthread_mutex_lock(&slot->lock);
  if (slot->helper == ASLEEP) {
    slot->helper = AWAKE;
    pthread_cond_signal(&slot->wake);
  } else if (slot->helper == ABSENT) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, 0, help, slot) == 0 && pthread_detach(thread) == 0) slot->helper = AWAKE;
    pthread_sigmask(SIG_SETMASK, &before, 0);
  }
  pthread_mutex_unlock(&slot->lock);
}

static void account(Pool *pool, long long saved, long long time) {
  pool->balance += saved;
  if (pool->balance >= ${BALANCE.most}) {
    pool->balance = ${BALANCE.most};
    pool->rest = ${REST.first};
  } else if (pool->balance < 0) {
    pool->balance = ${BALANCE.most / 8};
    pool->restsUntil = time + pool->rest;
    if (pool->rest < ${REST.longest}) pool->rest *= 2;
  }
}

static void share(void *self, job work, float **pointers, int parts) {
  Pool *pool = self;
  long long start = now();
  if (start < pool->restsUntil) {
    for (int i = 0; i < parts; i++) work(pointers, i);
    return;
  }
  for (int i = 1; i < parts; i++) {
    Slot *slot = &pool->slots[i];
    slot->work = work;
    slot->pointers = pointers;
    slot->part = OFFERED;
    if (slot->helper != AWAKE) rouse(slot);
  }
  work(pointers, 0);
  int helped = 0;
  for (int i = 1; i < parts; i++) helped |= !take(&pool->slots[i]);
  long long finished = now();
  for (int i = 1; i < parts; i++)
    for (unsigned spins = 1; pool->slots[i].part != DONE; spins++)
      if (spins % 4096) PAUSE();
      else sched_yield();
  long long end = now(), own = finished - start, wait = end - finished;
  long long gain = own < ${BALANCE.gain} ? own : ${BALANCE.gain};
  account(pool, wait > own + ${BALANCE.slack} ? own - wait : helped ? gain : -gain / 8, end);
}

typedef struct {
  Pool *pool;
  long long threads, count;
  atomic_llong next;
  struct { void (*entry)(void *); void *table; } calls[];
} Calls;

static void callEach(float **list, long long part) {
  Calls *all = (Calls *)list;
  for (long long i; (i = all->next++) < all->count;) all->calls[i].entry(all->calls[i].table);
}

/* Makes independent calls, each on the first thread that is free. */
void ${EACH_NAME}(Calls *all) {
  all->next = 0;
  share(all->pool, callEach, (float **)all, all->threads);
}

/* Takes the number of threads in cell[0], and leaves the pool's address there, or 0. */
void ${POOL_NAME}(unsigned long long *cell) {
  int threads = *cell;
  Dl_info library;
  Pool *pool;
  *cell = 0;
  /* Helpers may outlive the thread that loaded this library, so it must never be unloaded. */
  if (!dladdr(help, &library) || !dlopen(library.dli_fname, RTLD_NOW | RTLD_NODELETE)) return;
  if (posix_memalign((void **)&pool, 128, sizeof(Pool) + threads * sizeof(Slot))) return;
  *pool = (Pool){share, ${BALANCE.most}, ${REST.first}};
  for (int i = 0; i < threads; i++) {
    pool->slots[i] = (Slot){.number = i};
    pthread_mutex_init(&pool->slots[i].lock, 0);
    pthread_cond_init(&pool->slots[i].wake, 0);
  }
  *cell = (unsigned long long)pool;
}
`;
