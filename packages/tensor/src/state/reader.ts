import type { DType } from '../dtype.js';
import { UsageError } from '../errors.js';
import { describeArray, isNdArray, type NdArray } from '../ndarray.js';
import { checkNumber, type Range } from '../options.js';
import { sameShape, sizeOf, type Shape } from '../shape.js';
import { isRecord } from '../tree.js';
import type { SaveOptions, State, Stateful, StateValue } from './state.js';

/** Reads a snapshot strictly: an entry that is missing, extra or of another type is an error that names it. */
export class StateReader {
  private readonly where: string;
  private readonly state: State;

  /** @param keys - If given, the snapshot must have exactly these. */
  constructor(owner: string, state: StateValue | undefined, keys?: readonly string[]) {
    this.where = `Saved state of ${owner}`;
    if (!isRecord(state) || isNdArray(state)) throw new UsageError(`${this.where} is not a record.`);
    this.state = state as State;
    keys?.forEach((key) => this.value(key));
    const extra = keys && Object.keys(state).find((key) => !keys.includes(key));
    if (extra !== undefined) throw new UsageError(`${this.where} has the unexpected entry "${extra}".`);
  }

  value(key: string): StateValue {
    if (!Object.hasOwn(this.state, key)) throw new UsageError(`${this.where} lacks the entry "${key}".`);
    return this.state[key];
  }

  number(key: string, range?: Range): number {
    return checkNumber(this.where, key, this.value(key), range);
  }

  /** Refuses a snapshot that was made with another value of a setting. */
  expect(key: string, wanted: number | string | boolean | null): void {
    const value = this.value(key);
    if (value !== wanted) throw new UsageError(`${this.where} was made with ${key} ${value}, not ${wanted}.`);
  }

  /** A whole number from 0 up. */
  counter(key: string): number {
    return this.number(key, { min: 0, integer: true });
  }

  boolean(key: string): boolean {
    const value = this.value(key);
    return typeof value === 'boolean' ? value : this.refuse(key, 'true or false');
  }

  string(key: string): string {
    const value = this.value(key);
    return typeof value === 'string' ? value : this.refuse(key, 'text');
  }

  record(key: string): State {
    const value = this.value(key);
    return isRecord(value) && !isNdArray(value) ? (value as State) : this.refuse(key, 'a record');
  }

  list(key: string, length?: number): readonly StateValue[] {
    const value = this.value(key);
    if (Array.isArray(value) && (length === undefined || value.length === length)) return value;
    return this.refuse(key, length === undefined ? 'a list' : `a list of ${length}`);
  }

  /** The array itself, not a copy. */
  array<D extends DType>(key: string, dtype: D, shape?: Shape): NdArray<D> {
    const value = this.value(key);
    if (isNdArray(value) && value.dtype === dtype && value.data.length === sizeOf(value.shape)) {
      if (shape === undefined || sameShape(value.shape, shape)) return value as NdArray<D>;
    }
    return this.refuse(key, shape === undefined ? dtype : describeArray({ dtype, shape }));
  }

  private refuse(key: string, wanted: string): never {
    const value = this.value(key);
    const got = isNdArray(value)
      ? describeArray(value)
      : Array.isArray(value)
        ? `a list of ${value.length}`
        : typeof value;
    throw new UsageError(`${this.where}: "${key}" is ${got}, but ${wanted} is needed.`);
  }
}

/** Saves and restores named parts as one. If one part refuses its snapshot, none is left changed. */
export function statefulGroup(owner: string, parts: Readonly<Record<string, Stateful>>): Stateful {
  const entries = Object.entries(parts);
  const saveState = (options?: SaveOptions): State =>
    Object.fromEntries(entries.map(([key, part]) => [key, part.saveState(options)]));
  const restore = (state: State): void => {
    const saved = new StateReader(owner, state, Object.keys(parts));
    for (const [key, part] of entries) part.restoreState(saved.record(key));
  };
  return {
    saveState,
    restoreState(state) {
      const before = saveState();
      try {
        restore(state);
      } catch (error) {
        restore(before);
        throw error;
      }
    },
  };
}
