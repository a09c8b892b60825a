import { Rng, UsageError, type Path, type State, type StateValue } from '@rl/tensor';
import { formatPath, isRecord, setEntry, StateReader, unknownName } from '@rl/tensor/internal';

/*
 * Records, lists and primitives are saved as themselves. Anything else becomes a record with the key "$type". Objects
 * are numbered in the order in which they are first met, and a second meeting saves that number, so objects that were
 * one stay one. Number 0 is the environment's own generator.
 */

const VIEWS = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

/** Goes by name, since each realm has its own classes and each copy of @rl/tensor its own `Rng`. */
const classOf = (value: object): string => Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';

/** Says which part of a state is not plain data. */
export class NotPlainData extends Error {}

/** What a copy of an object's entries would lose: a class that only shares a built-in one's name, or getters. */
function lossOf(value: object, type: string): string | undefined {
  if (Object.prototype.toString.call(value) !== `[object ${type}]`) return `an instance of ${type || 'a class'}`;
  if (type === 'Array') return Object.keys(value).length > (value as unknown[]).length ? 'a list with keys' : undefined;
  if (type !== 'Object') return undefined;
  if (Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) !== null) return 'an object with a prototype';
  const isData = (key: string | symbol): boolean => {
    const property = Object.getOwnPropertyDescriptor(value, key)!;
    return typeof key === 'string' && property.enumerable === true && 'value' in property;
  };
  return Reflect.ownKeys(value).every(isData) ? undefined : 'an object with getters or hidden keys';
}

/** A copy of an environment's state in the form that `encodeState` takes. It throws {@link NotPlainData}. */
export function packUserState(state: unknown, rng: Rng): StateValue {
  const numbers = new Map<unknown, number>([[rng, 0]]);
  const refuse = (path: Path, what: string): never => {
    throw new NotPlainData(`${formatPath(path)} is ${what}`);
  };
  const pack = (value: unknown, path: Path): StateValue => {
    if (value === undefined) return { $type: 'undefined' };
    if (typeof value === 'bigint') return { $type: 'bigint', digits: String(value) };
    if (typeof value === 'function' || typeof value === 'symbol') return refuse(path, `a ${typeof value}`);
    if (typeof value !== 'object' || value === null) return value as StateValue;
    const number = numbers.get(value);
    if (number !== undefined) return { $type: 'reference', number };
    numbers.set(value, numbers.size);

    const each = (values: Iterable<unknown>): StateValue[] =>
      Array.from(values, (entry, i) => pack(entry, [...path, String(i)]));
    const $type = classOf(value);
    if ($type === Rng.name && 'rekey' in value) return { $type: 'Rng', state: (value as Rng).saveState() };
    const loss = lossOf(value, $type);
    if (loss !== undefined) return refuse(path, loss);
    switch ($type) {
      case 'Array':
        return each(value as unknown[]);
      case 'Object': {
        const entries = Object.fromEntries(Object.entries(value).map(([key, v]) => [key, pack(v, [...path, key])]));
        return Object.hasOwn(value, '$type') ? { $type, entries } : entries;
      }
      case 'Map':
        return { $type, entries: each([...(value as Map<unknown, unknown>)].flat()) };
      case 'Set':
        return { $type, entries: each(value as Set<unknown>) };
      case 'ArrayBuffer': {
        const data = new Uint8Array(value as ArrayBuffer).slice();
        return { $type, bytes: { shape: [data.length], dtype: 'uint8', data } };
      }
    }
    if (!Object.hasOwn(VIEWS, $type)) return refuse(path, `an instance of ${$type}`);
    const { buffer, byteOffset, length } = value as Uint8Array;
    return { $type, buffer: pack(buffer, path), byteOffset, length };
  };
  return pack(state, ['state']);
}

/** Whether {@link packUserState} takes a state. */
export function isPlainData(state: unknown, rng: Rng): boolean {
  try {
    packUserState(state, rng);
    return true;
  } catch (error) {
    if (error instanceof NotPlainData) return false;
    throw error;
  }
}

/** The inverse of {@link packUserState}. The result shares no memory with `packed`. */
export function unpackUserState(packed: StateValue, rng: Rng): unknown {
  const objects: unknown[] = [rng];
  const met = <T>(object: T): T => {
    objects.push(object);
    return object;
  };
  const unpackRecord = (entries: State): unknown => {
    const record = met<Record<string, unknown>>({});
    for (const [key, entry] of Object.entries(entries)) setEntry(record, key, unpack(entry));
    return record;
  };
  const unpack = (value: StateValue): unknown => {
    if (Array.isArray(value)) {
      const list = met<unknown[]>([]);
      for (const entry of value) list.push(unpack(entry));
      return list;
    }
    if (!isRecord(value)) return value;
    if (!Object.hasOwn(value, '$type')) return unpackRecord(value as State);
    const saved = new StateReader('an environment', value);
    const type = saved.string('$type');
    switch (type) {
      case 'undefined':
        return undefined;
      case 'bigint':
        return BigInt(saved.string('digits'));
      case 'reference':
        return objects[saved.number('number', { min: 0, below: objects.length, integer: true })];
      case 'Object':
        return unpackRecord(saved.record('entries'));
      case 'Map': {
        const map = met(new Map<unknown, unknown>());
        const entries = saved.list('entries');
        for (let i = 0; i < entries.length; i += 2) map.set(unpack(entries[i]), unpack(entries[i + 1]));
        return map;
      }
      case 'Set': {
        const set = met(new Set<unknown>());
        for (const entry of saved.list('entries')) set.add(unpack(entry));
        return set;
      }
      case 'ArrayBuffer':
        return met(new Uint8Array(saved.array('bytes', 'uint8').data).buffer);
      case 'Rng': {
        const generator = met(new Rng(0));
        generator.restoreState(saved.record('state'));
        return generator;
      }
    }
    if (!Object.hasOwn(VIEWS, type)) {
      throw new UsageError(`Saved state of an environment: ${unknownName('type', type, Object.keys(VIEWS))}`);
    }
    // The view was numbered before its buffer.
    const number = objects.push(undefined) - 1;
    const View = VIEWS[type as keyof typeof VIEWS];
    const buffer = unpack(saved.value('buffer')) as ArrayBuffer;
    return (objects[number] = new View(buffer, saved.counter('byteOffset'), saved.counter('length')));
  };
  return unpack(packed);
}
