import { isPromise, type Awaitable } from '../awaitable.js';

/** Runs `next` once `done` is there. For an environment that needs no promises, that is at once. */
export function then<T, R>(done: Awaitable<T>, next: (value: T) => Awaitable<R>): Awaitable<R> {
  return isPromise(done) ? done.then(next) : next(done);
}
