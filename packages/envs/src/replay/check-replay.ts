import { isPictureCall } from './calls.js';
import { REPLAY_LIMITS as LIMITS } from './replay.js';
import type { Decision, NamedValues, Picture, PictureCall, Replay, ReplayStep } from './replay.js';

/** Gives a copy that holds nothing but what was checked. */
type Check<T> = (value: unknown, where: string) => T;

const MOST_AXES = 16;
/** About the characters of a number in JSON, with its comma, and of a step's own keys. */
const SIZES = { number: 5, step: 100 };

function refuse(where: string, wanted: string): never {
  throw new TypeError(`This is no replay: ${where} must be ${wanted}.`);
}

const when =
  <T>(holds: (value: unknown) => boolean, wanted: string): Check<T> =>
  (value, where) =>
    holds(value) ? (value as T) : refuse(where, wanted);

const optional =
  <T>(check: Check<T>): Check<T | undefined> =>
  (value, where) =>
    value === undefined ? undefined : check(value, where);

const list =
  <T>(check: Check<T>, most: number): Check<T[]> =>
  (value, where) =>
    Array.isArray(value) && value.length <= most
      ? Array.from(value, (entry) => check(entry, where))
      : refuse(where, `a list of at most ${most}`);

const record =
  <T>(checks: { readonly [K in keyof T]-?: Check<T[K]> }): Check<T> =>
  (value, where) => {
    if (typeof value !== 'object' || value === null) refuse(where, 'a record');
    const entries = Object.entries<Check<unknown>>(checks).map(([key, check]) => [
      key,
      check(Reflect.get(value, key), key),
    ]);
    return Object.fromEntries(entries.filter(([, entry]) => entry !== undefined)) as T;
  };

const within = (low: number, high: number): Check<number> =>
  when((value) => typeof value === 'number' && value >= low && value <= high, `a number from ${low} to ${high}`);

const number = when<number>(Number.isFinite, 'a finite number');
const text = when<string>((value) => typeof value === 'string' && value.length <= LIMITS.text, 'a short text');
const flag = when<boolean>((value) => typeof value === 'boolean', 'true or false');
const numbers = list(number, LIMITS.values);
const call: Check<PictureCall> = (value, where) => (isPictureCall(value) ? [...value] : refuse(where, 'a canvas call'));
const arrays = list(
  record<NamedValues>({ name: text, shape: list(within(0, 2 ** 31), MOST_AXES), values: numbers }),
  LIMITS.entries,
);

const PART = { action: arrays, probabilities: optional(numbers), mean: optional(numbers), spread: optional(numbers) };

const decision = record<Decision>({
  ...PART,
  agent: optional(text),
  legal: optional(list(flag, LIMITS.values)),
  actionValues: optional(numbers),
  value: optional(number),
  parts: optional(list(record<NonNullable<Decision['parts']>[number]>(PART), LIMITS.entries)),
});

const step = record<ReplayStep>({
  step: within(0, Number.MAX_SAFE_INTEGER),
  return: number,
  picture: record<Picture>({
    width: within(1, LIMITS.side),
    height: within(1, LIMITS.side),
    calls: list(call, LIMITS.calls),
  }),
  observation: arrays,
  decisions: list(decision, LIMITS.entries),
  reward: optional(number),
  ending: optional(when((value) => value === 'terminated' || value === 'truncated', 'terminated or truncated')),
  problem: optional(text),
});

const withParts = (whole: Decision): Decision[] => [whole, ...(whole.parts ?? [])];

/** About the length of some steps as JSON, without the work of writing that. */
export function replaySize(steps: readonly ReplayStep[]): number {
  let size = 0;
  const add = (values: readonly unknown[] = []): void => void (size += SIZES.number * values.length);
  for (const { picture, observation, decisions } of steps) {
    size += SIZES.step;
    for (const call of picture.calls)
      for (const value of call) size += typeof value === 'string' ? value.length + 3 : SIZES.number;
    for (const { values } of observation) add(values);
    for (const { action, legal, probabilities, actionValues, mean, spread } of decisions.flatMap(withParts))
      [...action.map(({ values }) => values), legal, probabilities, actionValues, mean, spread].forEach(add);
  }
  return size;
}

/** A copy of a step that came from code which is not trusted. It throws unless that is one, within the limits. */
export function checkReplayStep(value: unknown): ReplayStep {
  const checked = step(value, 'a step');
  if (replaySize([checked]) > LIMITS.size) refuse('a step', 'smaller');
  return checked;
}

/** A copy of a replay that came from code which is not trusted. It throws unless that is one, within the limits. */
export function checkReplay(value: unknown): Replay {
  let size = 0;
  // A message can name one step many times over, so the size is checked as the copy grows.
  const counted: Check<ReplayStep> = (entry, where) => {
    const checked = step(entry, where);
    size += replaySize([checked]);
    return size <= LIMITS.size ? checked : refuse(where, `at most ${LIMITS.size} characters as JSON`);
  };
  const replay = record<Replay>({
    stepsPerSecond: within(Number.MIN_VALUE, Number.MAX_VALUE),
    steps: list(counted, LIMITS.steps),
    return: number,
  })(value, 'a replay');
  return replay.steps.length > 0 ? replay : refuse('steps', 'a list of at least one');
}
