/** A value, or a promise of it. What need not wait gives the value itself, which costs nothing; `await` takes both. */
export type Awaitable<T> = T | Promise<T>;

/** Whether a value is a promise, also one from another realm. */
export function isPromise<T>(value: Awaitable<T>): value is Promise<T> {
  return typeof (value as { then?: unknown } | undefined)?.then === 'function';
}

/** The same promise, which may now reject before anyone awaits it, or without anyone ever doing so. */
export function quietly<T>(promise: Promise<T>): Promise<T> {
  promise.then(undefined, () => {});
  return promise;
}
