import { availableParallelism } from 'node:os';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { UsageError } from '@rl/tensor';
import type { WebWorker } from '../web/transport.js';
import type { Report, Transport } from '../workers/transport.js';
import { listen, newBell, post } from './mailbox.js';

/** A worker's `workerData`. */
export interface Connection {
  readonly port: MessagePort;
  readonly bell: Int32Array;
  readonly parentBell: Int32Array;
}

/** Workers inherit Node's flags, and with `--input-type` among them Node refuses to start one from a file. */
const ENTRY = `import(${JSON.stringify(new URL('./worker.js', import.meta.url).href)})`;

/**
 * In a browser, says how to start the workers of batches and collectors. Call it once, before they are used. Node needs
 * no such call, and refuses it.
 *
 * @param start - Makes a `Worker` whose script calls `serveWorker`, of `@rl/collectors/worker` or `@rl/envs/worker`.
 * @example
 * useWebWorkers(() => new Worker(new URL('./game-worker.js', import.meta.url), { type: 'module' }));
 */
export function useWebWorkers(start: () => WebWorker): void;
export function useWebWorkers(): void {
  throw new UsageError('useWebWorkers is for browsers. In Node, workers start by themselves: leave the call out.');
}

/** Whether `transport` can start workers. */
export const hasWorkers = (): boolean => true;

/** How many workers can run at once. */
export const cores = (): number => availableParallelism();

/** Calls `listener` each time that this thread has nothing left to wait for, and is about to end. */
export const whenIdle = (listener: () => void): void => void process.on('beforeExit', listener);

/** Worker threads, over shared memory. */
export const transport: Transport = {
  allocate: (bytes) => new SharedArrayBuffer(bytes),
  start(count, listener) {
    const parentBell = newBell();
    const lines = Array.from({ length: count }, () => {
      const { port1, port2 } = new MessageChannel();
      const workerData: Connection = { port: port2, bell: newBell(), parentBell };
      const thread = new Worker(ENTRY, { eval: true, workerData, transferList: [port2] });
      return { port: port1, bell: workerData.bell, thread };
    });
    const ports = lines.map(({ port }) => port);
    const poll = listen<Report>(ports, parentBell, listener.report);
    lines.forEach(({ port, thread }, worker) => {
      let crash: { error: unknown } | undefined;
      thread.on('error', (error) => (crash = { error }));
      thread.on('exit', (code) => {
        poll(false);
        port.close();
        listener.ended(worker, crash ?? { code });
      });
      port.unref();
      thread.unref();
    });
    return {
      poll,
      send: (worker, request) => post(lines[worker].port, lines[worker].bell, request),
      terminate() {
        for (const { thread } of lines) {
          void thread.terminate();
          thread.unref();
        }
      },
    };
  },
};
