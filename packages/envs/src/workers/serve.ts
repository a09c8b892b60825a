import { isPromise, type Awaitable } from '../awaitable.js';
import type { ModuleExport } from '../module-export.js';
import { loadExport } from '../source.js';
import type { Parent, Request } from './transport.js';
import { packError } from './worker-error.js';

/** What a worker does: methods that its parent calls by name, one at a time. */
export interface Service {
  /** Settles once the other methods can be called. */
  ready(): Awaitable<void>;
  /** It may come during another call. */
  close(): Awaitable<void>;
}

/** The argument of a worker's first request. */
export interface Opening {
  /** A function from `{ setup, pulse }` to a {@link Service}. Long calls must call `pulse` after every step. */
  readonly service: ModuleExport;
  readonly setup: unknown;
  readonly pulseMs: number;
}

/** Answers a parent's requests in order. Returns the function to give each request to. */
export function serve(parent: Parent): (request: Request) => void {
  const queue: Request[] = [];
  let service: Service | undefined;
  let working = false;
  let closing = false;
  let pulsedAt = 0;

  async function open({ service: maker, setup, pulseMs }: Opening): Promise<void> {
    const pulse = (): void => {
      const now = performance.now();
      if (now - pulsedAt < pulseMs) return;
      pulsedAt = now;
      parent.send(['alive']);
      parent.poll(false);
    };
    service = (await loadExport({ ...maker, options: { setup, pulse } })) as Service;
    await service.ready();
  }

  function call([method, argument]: Request): Awaitable<unknown> {
    if (method === 'open') return open(argument as Opening);
    return (service as unknown as Record<string, (argument: unknown) => unknown>)[method](argument);
  }

  async function work(): Promise<void> {
    working = true;
    while (!closing && (queue.length > 0 || parent.poll(true))) {
      const request = queue.shift();
      if (request === undefined) continue;
      try {
        const result = call(request);
        parent.send(['value', isPromise(result) ? await (parent.watch?.(result) ?? result) : result]);
      } catch (error) {
        parent.send(['error', packError(error)]);
      }
    }
    working = false;
  }

  async function close(): Promise<void> {
    closing = true;
    try {
      await service?.close();
    } finally {
      parent.exit();
    }
  }

  return (request) => {
    if (request[0] === 'close') return void close();
    queue.push(request);
    if (!working) void work();
  };
}
