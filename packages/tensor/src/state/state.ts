import type { NdArray } from '../ndarray.js';

/** Anything that saved state can hold. Numbers keep NaN, the infinities and −0. */
export type StateValue = null | boolean | number | string | NdArray | readonly StateValue[] | State;

/** A snapshot as plain data. It can be posted to a worker, or stored with `encodeState`. */
export interface State {
  readonly [key: string]: StateValue;
}

/** Options of {@link Stateful.saveState}. */
export interface SaveOptions {
  /**
   * Lets large arrays be copied piece by piece, each time that they are read, so that writing the snapshot out needs
   * little memory. The snapshot is then valid only until the object next changes. Default false.
   */
  readonly lazy?: boolean;
}

/** The one interface of everything that has state: generators, environments, buffers, optimizers. */
export interface Stateful {
  /** A snapshot that later changes to this object do not affect. */
  saveState(options?: SaveOptions): State;
  /** Continues exactly from a snapshot of an object built with the same options. Any other is refused. */
  restoreState(state: State): void;
}
