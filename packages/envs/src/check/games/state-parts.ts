import { isRng } from '@rl/tensor/internal';

/** Every value in a state, by a path such as `state.hands[1][0]`. An object comes before what it holds. */
export type StateParts = ReadonlyMap<string, unknown>;

/** How many paths a message names. */
const NAMED = 3;

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function entriesOf(value: object): [string, unknown][] {
  if (isRng(value)) return [];
  const isList = Array.isArray(value) || value instanceof Set || value instanceof Map || ArrayBuffer.isView(value);
  if (isList) return Array.from(value as Iterable<unknown>, (entry, i) => [`[${i}]`, entry]);
  return Object.entries(value).map(([key, entry]) => [`.${key}`, entry]);
}

/** The parts of a state as they are now. */
export function stateParts(state: object): StateParts {
  const parts = new Map<string, unknown>([['state', state]]);
  const seen = new Set<object>();
  // A map's iterator also visits what is added meanwhile.
  for (const [path, value] of parts) {
    if (!isObject(value) || seen.has(value)) continue;
    seen.add(value);
    for (const [key, entry] of entriesOf(value)) parts.set(path + key, entry);
  }
  return parts;
}

/** A path without the places in lists that it ends with: `state.hands` for `state.hands[1][0]`. */
export const propertyPath = (path: string): string => path.replace(/(\[\d+\])+$/, '');

/** Whether `path` is `outer`, or leads through it. */
export const isWithin = (path: string, outer: string): boolean =>
  path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

const isPrimitive = (value: unknown): boolean => !isObject(value) && typeof value !== 'function';

/** The paths at which two states have different values. Objects count by what they hold. */
export function differingParts(first: StateParts, second: StateParts): string[] {
  return [...new Set([...first.keys(), ...second.keys()])].filter((path) => {
    const values = [first.get(path), second.get(path)];
    return values.some(isPrimitive) && !Object.is(values[0], values[1]);
  });
}

/** The paths at which two states have one and the same object, with one of the `changed` paths in it. */
export function sharedParts(first: StateParts, second: StateParts, changed: readonly string[]): string[] {
  return [...first]
    .filter(([path, value]) => isObject(value) && second.get(path) === value)
    .map(([path]) => path)
    .filter((shared) => changed.some((path) => path !== shared && isWithin(path, shared)));
}

/** The first few of some paths, for a message: `state.deck and state.hands`. */
export function nameParts(paths: readonly string[]): string {
  const names = [...new Set(paths.map(propertyPath))];
  const outermost = names.filter((name) => !names.some((outer) => outer !== name && isWithin(name, outer)));
  return new Intl.ListFormat('en').format(outermost.slice(0, NAMED));
}
