import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { UsageError } from '@rl/tensor';
import type { Team } from '../shards/team.js';
import { CELL, LOAD, STATE, type Line } from './signals.js';

/** A helper is hung once it is this late, or if that is longer, four times what the caller's own share took. */
const PATIENCE_MS = 60_000;
/** Lateness is counted in short waits, so that time in which the whole process stood still does not count. */
const WAIT_MS = 50;

/** The caller is blocked and hears no events, so a helper reports even its own failure to load through its cells. */
const entryFor = (module: URL): string => `
  import('node:worker_threads').then(({ workerData: { cells, port } }) => {
    const fail = (reason) => {
      port.postMessage(reason);
      Atomics.store(cells, ${CELL.state}, ${STATE.failed});
      Atomics.notify(cells, ${CELL.state});
    };
    process.on('exit', (code) => fail('it exited with code ' + code));
    return import(${JSON.stringify(module.href)}).catch((error) => fail(String(error?.message ?? error)));
  });`;

/** Starts `size − 1` worker threads, which do not keep the process alive. Tests give the other arguments. */
export function startTeam(
  size: number,
  module = new URL('./shard-worker.js', import.meta.url),
  patienceMs = PATIENCE_MS,
): Team {
  const helpers = Array.from({ length: size - 1 }, () => {
    const { port1, port2 } = new MessageChannel();
    const workerData: Line = { cells: new Int32Array(new SharedArrayBuffer(12)), port: port2 };
    const thread = new Worker(entryFor(module), { eval: true, workerData, transferList: [port2] });
    const helper = { cells: workerData.cells, port: port1, thread };
    // What ends a thread too abruptly for it to say so, such as running out of memory.
    thread.on('error', (error: Error) => (failure ??= failureOf(helpers.indexOf(helper), `failed: ${error.message}`)));
    thread.unref();
    return helper;
  }) as (Line & { readonly thread: Worker })[];
  let failure: Error | undefined;
  let assignments = 0;

  const failureOf = (helper: number, what: string): Error =>
    new Error(
      `The thread of shard ${helper + 2} of ${size} ${what.replace(/\.?$/, '.')} No weight has changed in this call. ` +
        'Start again, with fewer shards if the machine is short of memory or cores.',
    );

  const close = (): void => {
    failure ??= new UsageError("The shards' threads have been stopped; compile the function again.");
    for (const { thread, port } of helpers.splice(0)) {
      port.close();
      void thread.terminate();
      thread.unref();
    }
  };

  const awaitAll = (limitMs: number): void => {
    helpers.forEach(({ cells, port }, i) => {
      for (let waited = 0; Atomics.load(cells, CELL.state) === STATE.busy;) {
        if (Atomics.wait(cells, CELL.state, STATE.busy, WAIT_MS) === 'timed-out') waited += WAIT_MS;
        if (waited > limitMs) throw failureOf(i, `hung: it gave no answer in ${Math.round(limitMs) / 1000} s`);
      }
      if (Atomics.load(cells, CELL.state) === STATE.idle) return;
      throw failureOf(i, `failed: ${receiveMessageOnPort(port)?.message}`);
    });
  };

  const run = (assignment: number, stage: number, own: () => void): void => {
    try {
      if (failure) throw failure;
      for (const { cells } of helpers) {
        cells[CELL.assignment] = assignment;
        cells[CELL.stage] = stage;
        // One that has failed stays so.
        Atomics.compareExchange(cells, CELL.state, STATE.idle, STATE.busy);
        Atomics.notify(cells, CELL.state);
      }
      const start = performance.now();
      own();
      awaitAll(Math.max(patienceMs, 4 * (performance.now() - start)));
    } catch (error) {
      failure = error as Error;
      close();
      throw error;
    }
  };

  return {
    size,
    load(given, own) {
      helpers.forEach(({ port }, i) => port.postMessage(given[i]));
      run(assignments, LOAD, own);
      return assignments++;
    },
    run,
    close,
  };
}
