import { UsageError } from '@rl/tensor';
import type { Listener, Report, Request, Transport } from '../workers/transport.js';
import type { Posted } from './messages.js';

/** What is used of a browser's `Worker`. */
export interface WebWorker {
  postMessage(message: unknown): void;
  addEventListener(type: 'message' | 'messageerror' | 'error', listener: (event: object) => void): void;
  terminate(): void;
}

let create: (() => WebWorker) | undefined;

/**
 * Says how a page, or a worker of it, starts the workers of batches and collectors. Call it once, before they are used.
 *
 * @param start - Makes a `Worker` whose script calls `serveWorker`, of `@rl/collectors/worker` or `@rl/envs/worker`.
 * @example
 * useWebWorkers(() => new Worker(new URL('./game-worker.js', import.meta.url), { type: 'module' }));
 */
export function useWebWorkers(start: () => WebWorker): void {
  if (typeof start !== 'function') {
    throw new UsageError(
      "useWebWorkers: give a function that makes a worker: () => new Worker(url, { type: 'module' }).",
    );
  }
  create = start;
}

/** Whether `transport` can start workers. */
export const hasWorkers = (): boolean => create !== undefined;

/** How many workers can run at once. */
export const cores = (): number => navigator.hardwareConcurrency;

/** A page does not end when it has nothing left to wait for. */
export const whenIdle: (listener: () => void) => void = () => {};

interface Line {
  send(request: Request): void;
  terminate(): void;
}

function connect(thread: WebWorker, worker: number, listener: Listener): Line {
  if (typeof thread?.postMessage !== 'function') {
    throw new UsageError('The function that useWebWorkers was given must return a new Worker.');
  }
  // A script that awaits something before it listens would lose what is posted until then.
  let held: Request[] | undefined = [];
  let isGone = false;
  function end(how: Parameters<Listener['ended']>[1]): void {
    if (isGone) return;
    isGone = true;
    thread.terminate();
    listener.ended(worker, how);
  }
  thread.addEventListener('message', (event) => {
    const posted = (event as { data: Posted }).data;
    if (isGone || !Array.isArray(posted)) return;
    if (posted[0] === 'exit') return end({ code: 0 });
    if (posted[0] !== 'listening') return listener.report(worker, posted as unknown as Report);
    try {
      for (const request of held!) thread.postMessage(request);
    } catch (error) {
      end({ error });
    }
    held = undefined;
  });
  thread.addEventListener('messageerror', () => end({ error: new Error('its message could not be read') }));
  thread.addEventListener('error', (event) => {
    const { message = 'its script did not load. Check the URL that the function of useWebWorkers gives it.' } =
      event as { message?: string };
    (event as { preventDefault(): void }).preventDefault();
    end({ error: new Error(message) });
  });
  return {
    // The copy is what posting would take: the sender may go on to change the original.
    send: (request) => (held ? void held.push(structuredClone(request)) : thread.postMessage(request)),
    terminate: () => end({ code: 1 }),
  };
}

/** Web Workers, over shared memory if the page is cross-origin isolated. */
export const transport: Transport = {
  allocate: (bytes) => (globalThis.crossOriginIsolated ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes)),
  start(count, listener) {
    const start = create;
    if (start === undefined) {
      throw new UsageError(
        'In a browser, workers need a script of yours that calls serveWorker(). Name it first with ' +
          "useWebWorkers(() => new Worker(url, { type: 'module' })) of @rl/envs, or leave workers out.",
      );
    }
    const lines = Array.from({ length: count }, (_, worker) => connect(start(), worker, listener));
    return {
      poll: () => false,
      send: (worker, request) => lines[worker].send(request),
      terminate: () => lines.forEach((line) => line.terminate()),
    };
  },
};
