/** Up to so many objects, a list finds one sooner than a map. */
const FEW = 16;

/** The objects of a state that have been copied, so that one which is reached twice is still one in the copy. */
class Copies {
  private readonly pairs: object[] = [];
  private later?: Map<object, object>;

  /**
   * @param sharesConstants - False for a state that is frozen as a whole, as a store's is, since `step` must change its copy.
   * @param stored - Frozen objects that are no constants.
   */
  constructor(
    readonly sharesConstants: boolean,
    readonly stored?: ReadonlySet<object>,
  ) {}

  find(original: object): object | undefined {
    const { pairs } = this;
    for (let i = 0; i < pairs.length; i += 2) if (pairs[i] === original) return pairs[i + 1];
    return this.later?.get(original);
  }

  add<T extends object>(original: object, copy: T): T {
    if (this.pairs.length < 2 * FEW) this.pairs.push(original, copy);
    else (this.later ??= new Map()).set(original, copy);
    return copy;
  }
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** What {@link isConstant} has found, so that a large table is walked once. */
const constants = new WeakMap<object, boolean>();

/** Whether an object is frozen, and so is all that it holds. Freezing does not lock a set or a map. */
function isConstant(value: object): boolean {
  if (Object.isExtensible(value)) return false;
  if (!constants.has(value)) {
    // This ends a cycle, which is then copied.
    constants.set(value, false);
    const isLocked = Object.isFrozen(value) && !(value instanceof Set || value instanceof Map);
    constants.set(value, isLocked && Object.values(value).every((entry) => !isObject(entry) || isConstant(entry)));
  }
  return constants.get(value)!;
}

function copyValue(value: unknown, copies: Copies): unknown {
  if (!isObject(value) || (copies.sharesConstants && isConstant(value) && !copies.stored?.has(value))) return value;
  return copies.find(value) ?? copyObject(value, copies);
}

function copyObject(value: object, copies: Copies): object {
  if (Array.isArray(value)) {
    const list: unknown[] = copies.add(value, value.slice());
    for (let i = 0; i < list.length; i++) if (isObject(list[i])) list[i] = copyValue(list[i], copies);
    return list;
  }
  // The `slice` of Node's Buffer shares its memory.
  if (ArrayBuffer.isView(value)) return copies.add(value, Uint8Array.prototype.slice.call(value));
  if (value instanceof Set) {
    const set = copies.add(value, new Set());
    for (const entry of value) set.add(copyValue(entry, copies));
    return set;
  }
  if (value instanceof Map) {
    const map = copies.add(value, new Map());
    for (const [key, entry] of value) map.set(copyValue(key, copies), copyValue(entry, copies));
    return map;
  }
  const prototype: object | null = Object.getPrototypeOf(value);
  const shallow = prototype === Object.prototype ? { ...value } : Object.assign(Object.create(prototype), value);
  const record: Record<string, unknown> = copies.add(value, shallow);
  for (const key in record) if (isObject(record[key])) record[key] = copyValue(record[key], copies);
  return record;
}

/**
 * A deep copy of lists, typed arrays, sets, maps, records and instances of classes. Unlike `structuredClone` it keeps
 * prototypes, shares frozen constants so that `===` still finds them, and is from 4 times as fast (a deck of records)
 * to 40 times (a flat list). It cannot reach private fields, or what a function has closed over, and it parts typed
 * arrays that share a buffer.
 */
export function copyState<S extends object>(state: S): S {
  return copyObject(state, new Copies(Object.isExtensible(state))) as S;
}

/**
 * A position whose copies `step` can change, although a store may have frozen all or some of it. A new game tells the
 * constants from the rest. A position that needs no change is returned as it is.
 *
 * @param fresh - A state as `reset` returns it.
 */
export function thawState<S extends object>(state: S, fresh: S): S {
  const stored = new Set<object>();
  const copies = new Copies(Object.isExtensible(state), stored);
  const seen = new Set<object>();
  const compare = (model: unknown, part: unknown): void => {
    if (!isObject(model) || ArrayBuffer.isView(model) || seen.has(model)) return;
    seen.add(model);
    if (model !== fresh && isConstant(model)) return void copies.add(model, model);
    if (isObject(part) && !Object.isExtensible(part)) stored.add(part);
    for (const [key, entry] of Object.entries(model)) compare(entry, Object(part)[key]);
  };
  compare(fresh, state);
  return stored.size > 0 ? (copyObject(state, copies) as S) : state;
}
