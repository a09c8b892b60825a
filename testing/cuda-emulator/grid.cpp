// Threads are coroutines. Warps and their lanes run in a new random order between each two barriers, as blocks do in
// each launch.
// Kernels are compiled with -fsanitize=thread and linked to the hooks below instead of to its library. So every load
// and store is checked for bounds, alignment, a value that nothing wrote, and a race.
#include "grid.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

float4 shared[MOST_SHARED_BYTES / sizeof(float4)];

namespace {

// Stacks that were a power of two apart would share a few sets of the cache.
constexpr size_t ADDRESS_SPACE = size_t(8) << 30, STACK_BYTES = (64 << 10) + 4096 + 320;
constexpr unsigned WARP = 32, MOST_THREADS = 1024;

/** What has happened to one word. A phase is the time of one block between two barriers. */
struct Cell {
  uint32_t writePhase, readPhase;
  uint16_t writer, reader;
};
enum : uint32_t { UNALLOCATED, UNWRITTEN, COPIED_IN };
constexpr uint16_t SEVERAL = 0xffff;

/** Where a coroutine goes on. GCC's own jumps save three words, and take a fraction of the time of the C library's. */
using Place = void *[5];

enum State { READY, AT_BARRIER, AT_SHUFFLE, DONE };
struct Thread {
  Place place;
  bool started;
  State state;
  int site, far;
  unsigned offered, received;
  /** Its fragments of an mma, and whether the warp's product is in `d` yet. */
  float a[4], b[2], d[4];
  bool multiplied;
};

char *reserve(size_t bytes, int protection) {
  return static_cast<char *>(mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

char *const memory = reserve(ADDRESS_SPACE, PROT_NONE);
Cell *const cells = reinterpret_cast<Cell *>(reserve(ADDRESS_SPACE / 4 * sizeof(Cell), PROT_READ | PROT_WRITE));
char *const stacks = reserve(MOST_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE);
size_t used = 0;
Cell sharedCells[MOST_SHARED_BYTES / 4];
Thread threads[MOST_THREADS];
std::minstd_rand generator;

const EmulatedKernel *running;
const void *runningParameter;
size_t sharedSize;
unsigned block, row, thread;
uint32_t phase = COPIED_IN, launchPhase, blockPhase;
Place scheduler;
std::string fault;

void fail(const char *what) {
  fault = std::string(what) + " in block " + std::to_string(block) + ", thread " + std::to_string(thread);
}

[[noreturn]] __attribute__((noinline)) void jump(Place to) { __builtin_longjmp(to, 1); }

__attribute__((noinline)) void suspend(State state, int site) {
  threads[thread].state = state;
  threads[thread].site = site;
  if (!__builtin_setjmp(threads[thread].place)) jump(scheduler);
}

[[noreturn]] void trap(const char *what) {
  fail(what);
  jump(scheduler);
}

void threadMain() {
  for (;;) {
    running->call(runningParameter);
    suspend(DONE, 0);
  }
}

__attribute__((noinline)) void resume() {
  if (__builtin_setjmp(scheduler)) return;
  if (threads[thread].started) jump(threads[thread].place);
  threads[thread].started = true;
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack = {stacks + thread * STACK_BYTES, 0, STACK_BYTES};
  makecontext(&start, threadMain, 0);
  setcontext(&start);
}

/** Whether nothing orders an earlier access before this thread's. */
bool concurrent(uint32_t when, uint16_t who) {
  return when >= launchPhase && (when < blockPhase || (when == phase && who != thread));
}

__attribute__((noinline)) void checkMemory(const void *address, size_t bytes, bool writes) {
  const auto offsetIn = [&](const void *start) { return uintptr_t(address) - uintptr_t(start); };
  const bool isShared = offsetIn(shared) < sharedSize && offsetIn(shared) + bytes <= sharedSize;
  if (!isShared && offsetIn(memory) >= used) trap("an access out of bounds");
  if (uintptr_t(address) % bytes != 0) trap("a misaligned access");
  Cell *cell = isShared ? sharedCells + offsetIn(shared) / 4 : cells + offsetIn(memory) / 4;
  for (const Cell *end = cell + (bytes + 3) / 4; cell < end; cell++) {
    if (cell->writePhase == UNALLOCATED) trap("an access out of bounds");
    if (concurrent(cell->writePhase, cell->writer)) trap("a race with a store");
    if (writes) {
      if (concurrent(cell->readPhase, cell->reader)) trap("a race with a load");
      cell->writePhase = phase;
      cell->writer = thread;
    } else if (cell->writePhase == UNWRITTEN) {
      trap("a load of memory that nothing wrote");
    } else if (!concurrent(cell->readPhase, cell->reader)) {
      cell->readPhase = phase;
      cell->reader = thread;
    } else {
      cell->reader = SEVERAL;
    }
  }
}

/** Most accesses are to the thread's own stack. */
inline void check(const void *address, size_t bytes, bool writes) {
  if (uintptr_t(address) - uintptr_t(stacks + thread * STACK_BYTES) >= STACK_BYTES) checkMemory(address, bytes, writes);
}

/** Lets a warp whose lanes are at a shuffle go on. Returns whether it was. */
bool finishShuffle(unsigned first) {
  Thread *const lanes = threads + first;
  if (std::none_of(lanes, lanes + WARP, [](const Thread &lane) { return lane.state == AT_SHUFFLE; })) return false;
  for (unsigned lane = 0; lane < WARP; lane++) {
    Thread &own = threads[thread = first + lane];
    if (own.state != AT_SHUFFLE || own.site != lanes[0].site) return fail("a shuffle that part of a warp misses"), false;
    own.received = lanes[lane ^ own.far].offered;
    own.state = READY;
  }
  return true;
}

/**
 * mma.m16n8k8 on TF32, with the layout that the PTX manual gives in "Matrix Fragments for mma.m16n8k8". The manual leaves
 * the rounding open. Measurements find it to be toward zero (Fasi et al., 2021), so it is here.
 */
void multiplyWarp(Thread *lanes) {
  typedef double Row __attribute__((vector_size(8 * sizeof(double))));
  double a[16][8];
  Row b[8], products[16] = {};
  for (unsigned lane = 0; lane < WARP; lane++) {
    const unsigned group = lane >> 2, inGroup = lane % 4;
    for (int i = 0; i < 4; i++) a[group + (i == 1 || i == 3 ? 8 : 0)][inGroup + (i >= 2 ? 4 : 0)] = lanes[lane].a[i];
    for (int i = 0; i < 2; i++) b[inGroup + 4 * i][group] = lanes[lane].b[i];
  }
  for (int k = 0; k < 8; k++)
    for (int row = 0; row < 16; row++) products[row] += a[row][k] * b[k];
  for (unsigned lane = 0; lane < WARP; lane++) {
    for (int i = 0; i < 4; i++) {
      const unsigned row = (lane >> 2) + (i >= 2 ? 8 : 0), column = lane % 4 * 2 + (i & 1);
      const double sum = lanes[lane].d[i] + products[row][column];
      const float nearest = sum;
      const bool roundedAway = std::isfinite(nearest) & (std::abs(nearest) > std::abs(sum));
      lanes[lane].d[i] = __uint_as_float(__float_as_uint(nearest) - roundedAway);
    }
    lanes[lane].multiplied = true;
  }
}

/** Lets a block that is at a barrier go on. Returns whether it was. */
bool finishBarrier(unsigned count) {
  for (thread = 1; thread < count; thread++) {
    if (threads[thread].state == threads[0].state && threads[thread].site == threads[0].site) continue;
    return fail("a barrier that part of a block misses"), false;
  }
  if (threads[0].state == DONE) return false;
  for (unsigned i = 0; i < count; i++) threads[i].state = READY;
  phase++;
  return true;
}

std::vector<unsigned> shuffled(unsigned count) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), generator);
  return order;
}

void runBlock(unsigned count) {
  blockPhase = ++phase;
  std::fill_n(sharedCells, sharedSize / 4, Cell{UNWRITTEN, 0, 0, 0});
  for (unsigned i = 0; i < count; i++) threads[i].state = READY;
  do {
    const auto lanes = shuffled(WARP);
    for (unsigned warp : shuffled(count / WARP)) {
      do {
        for (unsigned lane : lanes) {
          thread = warp * WARP + lane;
          resume();
          if (!fault.empty()) return;
        }
      } while (finishShuffle(warp * WARP));
      if (!fault.empty()) return;
    }
  } while (finishBarrier(count));
}

/** Takes denormals as zero, as --ftz=true does. */
struct FlushDenormals {
#ifdef __SSE__
  const unsigned before = __builtin_ia32_stmxcsr();
  FlushDenormals() { __builtin_ia32_ldmxcsr(before | 0x8040); }
  ~FlushDenormals() { __builtin_ia32_ldmxcsr(before); }
#endif
};

/** A GPU's arithmetic has one NaN. */
float canonical(float x) { return x == x ? x : __uint_as_float(0x7fffffff); }

}  // namespace

DeviceAccess::DeviceAccess() { mprotect(memory, used, PROT_READ | PROT_WRITE); }
DeviceAccess::~DeviceAccess() { mprotect(memory, used, PROT_NONE); }

char *deviceAllocate(size_t bytes) {
  const size_t start = used, room = (bytes / 256 + 16) * 256;
  if (room > ADDRESS_SPACE - used) return nullptr;
  used += room;
  DeviceAccess access;
  std::memset(memory + start, 0xff, bytes);
  std::fill_n(cells + start / 4, bytes / 4, Cell{UNWRITTEN, 0, 0, 0});
  return memory + start;
}

void deviceFree(char *start, size_t bytes) { std::fill_n(cells + (start - memory) / 4, bytes / 4, Cell{}); }

void markWritten(char *start, size_t bytes) {
  std::fill_n(cells + (start - memory) / 4, bytes / 4, Cell{COPIED_IN, 0, 0, 0});
}

std::string runGrid(const EmulatedKernel &kernel, const void *parameter, unsigned blocks, unsigned rows,
                    unsigned count, size_t sharedBytes) {
  [[maybe_unused]] FlushDenormals mode;
  running = &kernel;
  runningParameter = parameter;
  sharedSize = sharedBytes;
  launchPhase = phase + 1;
  fault.clear();
  for (unsigned next : shuffled(blocks * rows)) {
    block = next % blocks;
    row = next / blocks;
    if (fault.empty()) runBlock(count);
  }
  if (!fault.empty())
    for (Thread &stopped : threads) stopped.started = false;
  return fault;
}

extern "C" {
EmulatedIndex emulatedThread() { return {thread}; }
EmulatedIndex emulatedBlock() { return {block, row}; }
void emulatedBarrier(int site) { suspend(AT_BARRIER, site); }

unsigned emulatedShuffle(int site, unsigned mask, unsigned value, int far) {
  if (mask != ~0u || unsigned(far) >= WARP) trap("a shuffle that is not across one whole warp");
  threads[thread].offered = value;
  threads[thread].far = far;
  suspend(AT_SHUFFLE, site);
  return threads[thread].received;
}

void emulatedMma(int site, float &d0, float &d1, float &d2, float &d3, unsigned a0, unsigned a1, unsigned a2,
                 unsigned a3, unsigned b0, unsigned b1) {
  if ((a0 | a1 | a2 | a3 | b0 | b1) & 0x1fff) trap("an operand of mma that is not TF32");
  Thread &own = threads[thread];
  const unsigned a[] = {a0, a1, a2, a3}, b[] = {b0, b1};
  const float d[] = {d0, d1, d2, d3};
  std::memcpy(own.a, a, sizeof a), std::memcpy(own.b, b, sizeof b), std::memcpy(own.d, d, sizeof d);
  own.multiplied = false;
  // The whole warp meets, as in a shuffle. The first lane to go on multiplies for all.
  emulatedShuffle(site, ~0u, 0, 0);
  if (!own.multiplied) multiplyWarp(threads + thread / WARP * WARP);
  d0 = canonical(own.d[0]), d1 = canonical(own.d[1]), d2 = canonical(own.d[2]), d3 = canonical(own.d[3]);
}

float __fadd_rn(float a, float b) { return canonical(a + b); }
float __fsub_rn(float a, float b) { return canonical(a - b); }
float __fmul_rn(float a, float b) { return canonical(a * b); }
float __fdiv_rn(float a, float b) { return canonical(a / b); }
float __fmaf_rn(float a, float b, float c) { return canonical(std::fma(a, b, c)); }
float __fsqrt_rn(float a) { return canonical(std::sqrt(a)); }

void __tsan_init() {}
void __tsan_func_entry(void *) {}
void __tsan_func_exit() {}
#define HOOKS(bytes)                                                   \
  void __tsan_read##bytes(void *address) { check(address, bytes, false); } \
  void __tsan_write##bytes(void *address) { check(address, bytes, true); }
HOOKS(1) HOOKS(4) HOOKS(8) HOOKS(16)
void __tsan_read_range(void *address, size_t bytes) { check(address, bytes, false); }
void __tsan_write_range(void *address, size_t bytes) { check(address, bytes, true); }
}
