import * as v from 'valibot';
import { describeRange, nearestAdvice, unknownName, type Range } from '../options.js';
import { isRng, type Rng } from '../rng.js';
import { CURVES, type Schedule } from '../schedule.js';
import { isSpec, type Spec } from '../specs/spec.js';
import { foreignMessage, type Schema, type Schemas } from './schema.js';

/** A finite number in a range. */
export function number(range: Range = {}): Schema<number> {
  const { min, max, above, below, integer } = range;
  const message = `must be ${describeRange(range)}`;
  const limits = [
    integer && v.integer(message),
    min !== undefined && v.minValue(min, message),
    max !== undefined && v.maxValue(max, message),
    above !== undefined && v.gtValue(above, message),
    below !== undefined && v.ltValue(below, message),
  ].filter(Boolean) as v.GenericValidation<number>[];
  return v.pipe(v.number(message), v.finite(message), ...limits);
}

/** A whole number of at least 1. */
export const count: Schema<number> = number({ min: 1, integer: true });
/** A whole number of at least 0. */
export const countOrZero: Schema<number> = number({ min: 0, integer: true });
/** A number from 0 to 1. */
export const fraction: Schema<number> = number({ min: 0, max: 1 });
/** A number above 0. */
export const positive: Schema<number> = number({ above: 0 });
/** A number of at least 0. */
export const nonNegative: Schema<number> = number({ min: 0 });
/** True or false. */
export const boolean: Schema<boolean> = v.boolean('must be true or false');
/** Any text. */
export const string: Schema<string> = v.string('must be a string');

/** One of some names. A wrong one is refused with the nearest match. */
export function oneOf<const Name extends string>(names: readonly Name[]): Schema<Name> {
  return v.picklist(names, ({ input }) =>
    input === undefined ? `must be one of ${names.join(', ')}` : nearestAdvice(String(input), names),
  );
}

/** A value of another schema, or null. */
export function orNull<T>(schema: Schema<T>): Schema<T | null> {
  return v.nullable(schema);
}

/** An entry of a record, or an option without a default, that may be left out. */
export function optional<T>(schema: Schema<T>): Schema<T | undefined> {
  return v.optional(schema);
}

/** A value of either schema, such as a number or a record. */
export function either<A, B>(first: Schema<A>, second: Schema<B>): Schema<A | B> {
  return v.union([first, second]);
}

/**
 * A list.
 *
 * @param example - Shown to one who gives something else, such as `[64, 64]`.
 */
export function list<T>(entry: Schema<T>, example: string): Schema<readonly T[]> {
  return v.array(entry, `must be a list, such as ${example}`) as Schema<readonly T[]>;
}

/** A record with any keys, whose values are all of one schema. */
export function dictionary<T>(value: Schema<T>): Schema<Readonly<Record<string, T>>> {
  return v.record(v.string(), value, 'must be a record') as Schema<Readonly<Record<string, T>>>;
}

/** The values of a record, in which an entry that may be undefined may also be left out. */
export type RecordValues<Values> = {
  readonly [K in keyof Values as undefined extends Values[K] ? never : K]: Values[K];
} & { readonly [K in keyof Values as undefined extends Values[K] ? K : never]?: Values[K] };

/** What an entry that was left out must be. */
function missingMessage(entry: v.GenericSchema): string {
  let issue = v.safeParse(entry, undefined, { message: foreignMessage }).issues?.[0];
  while (issue?.issues) issue = issue.issues[0];
  return issue?.message ?? 'must be given';
}

/** A record with these entries and no others. An unknown name is refused with the nearest match. */
export function record<Entries extends Schemas>(
  entries: Entries,
): Schema<RecordValues<{ [K in keyof Entries]: v.InferOutput<Entries[K]> }>> {
  const names = Object.keys(entries);
  return v.strictObject(entries, ({ expected, input }) => {
    if (expected === 'never') return unknownName('option', String(input), names);
    if (expected === 'Object') return `must be an object of options (${names.join(', ')})`;
    // Valibot gives the name of a missing entry in quotes.
    return missingMessage(entries[expected.slice(1, -1)]);
  }) as v.GenericSchema as never;
}

/**
 * A value that passes a test of your own, such as a network or a function.
 *
 * @param wanted - What the value must be, such as `a function`.
 */
export function custom<T>(test: (value: unknown) => boolean, wanted: string): Schema<T> {
  return v.custom<T>(test, `must be ${wanted}`);
}

/** A generator of random numbers. */
export const rng: Schema<Rng> = custom(isRng, 'a generator, such as new Rng(0)');
/** The spec of an observation, an action or a record. */
export const spec: Schema<Spec> = custom(isSpec, "a spec, such as an environment's");

/** Any value, or none. It declares an option that is checked later, where more is known. */
export function unchecked<T>(): Schema<T> {
  return v.optional(v.any());
}

/** A function, which only code can give. */
export function callback<F extends (...parameters: never[]) => unknown>(): Schema<F> {
  return custom((value) => typeof value === 'function', 'a function');
}

/**
 * A value of another schema that also passes a test, as where two entries of a record must agree.
 *
 * @param wanted - What the value must be, such as `a record whose min is below its max`.
 */
export function refined<T>(schema: Schema<T>, test: (value: T) => boolean, wanted: string): Schema<T> {
  return v.pipe(schema, v.check(test, `must be ${wanted}`));
}

/** A number, or a record that moves it between two ends along a curve and says with `length` how long that takes. */
function moving<T>(range: Range, length: Schemas, defaultCurve?: Schedule['curve']): Schema<number | T> {
  const ends = record({
    from: number(range),
    to: number(range),
    ...length,
    curve: v.optional(oneOf(CURVES), defaultCurve),
  });
  const isReachable = ({ from, to, curve }: v.InferOutput<typeof ends>): boolean =>
    curve !== 'exponential' || (from > 0 && to > 0);
  const move = refined(ends, isReachable, 'above 0 at both ends, since its curve is exponential');
  return either(number(range), move as v.GenericSchema as Schema<T>);
}

/** A number or a `Schedule` that stays in a range. Its curve is filled in, so that equal schedules are saved alike. */
export function schedule(range: Range = {}): Schema<number | Schedule> {
  const clock = custom((value) => typeof Object(value).now === 'number', "a run's clock");
  return moving<Schedule>(range, { steps: count, clock: optional(clock) }, 'linear');
}

/** A constant, or a value that moves from `from` to `to` during a run of any length. */
export type Annealed =
  | number
  | {
      readonly from: number;
      readonly to: number;
      /** The share of the run that the move takes. Default 1. */
      readonly fraction?: number;
      /** Default `linear`. */
      readonly curve?: Schedule['curve'];
    };

/** An {@link Annealed} value that stays in a range. */
export function annealed(range: Range = {}): Schema<Annealed> {
  return moving<Annealed>(range, { fraction: optional(number({ above: 0, max: 1 })) });
}
