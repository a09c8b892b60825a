import type { Activation } from '@rl/nn';
import { ACTIVATIONS } from '@rl/nn/internal';
import { UsageError, type Schedule } from '@rl/tensor';
import { checkChoice, checkCount, checkNumber, checkOptions, checkSchedule, type Range } from '@rl/tensor/internal';

/** Refuses a value that an option cannot have. */
export type Check = (where: string, name: string, value: never) => unknown;

/** The default and the check of each option. */
export type SettingsOf<Options> = {
  readonly [K in keyof Options]-?: readonly [fallback: Required<Options>[K], check: Check];
};

/** The same settings with some other defaults. */
export function withDefaults<Options>(settings: SettingsOf<Options>, defaults: NoInfer<Options>): SettingsOf<Options> {
  const table = settings as Record<string, readonly [unknown, Check]>;
  const changed = Object.entries(defaults as object).map(([key, fallback]) => [key, [fallback, table[key][1]]]);
  return { ...settings, ...Object.fromEntries(changed) };
}

/** A constant, or a value that moves from `from` to `to` during the run. */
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

/** The schedule of an annealed value, for a counter that reaches `total` at the end of the run. */
export function scheduleOver(value: Annealed, total: number): number | Schedule {
  if (typeof value !== 'object' || value === null) return value;
  const { from, to, fraction = 1, curve } = value;
  return { from, to, curve, steps: Math.max(Math.round(fraction * total), 1) };
}

export const number =
  (range: Range): Check =>
  (where, name, value) =>
    checkNumber(where, name, value, range);

export const count: Check = checkCount;
export const countOrZero = number({ min: 0, integer: true });
export const share = number({ min: 0, max: 1 });
export const positive = number({ above: 0 });
export const nonNegative = number({ min: 0 });

export const flag: Check = (where, name, value) => {
  if (typeof value !== 'boolean')
    throw new UsageError(`${where}: ${name} must be true or false; got ${JSON.stringify(value)}.`);
};

export const oneOf =
  (choices: readonly string[]): Check =>
  (where, name, value) =>
    checkChoice(where, name, value, choices);

export const orNull =
  (check: Check): Check =>
  (where, name, value) =>
    value === null || check(where, name, value);

export const annealed =
  (range: Range): Check =>
  (where, name, value: Annealed) => {
    if (typeof value === 'object' && value !== null) {
      checkOptions(`${where}: ${name}`, value, ['from', 'to', 'fraction', 'curve']);
      checkNumber(where, `${name}.fraction`, value.fraction ?? 1, { above: 0, max: 1 });
    }
    checkSchedule(where, name, scheduleOver(value, 1), range);
  };

export const activation: Check = oneOf(ACTIVATIONS satisfies readonly Activation[]);

export const widths: Check = (where, name, value: unknown) => {
  if (!Array.isArray(value)) throw new UsageError(`${where}: ${name} must be a list of widths, such as [64, 64].`);
  value.forEach((width) => checkCount(where, `each of ${name}`, width));
};

export const callable: Check = (where, name, value) => {
  if (typeof value !== 'function')
    throw new UsageError(`${where}: ${name} must be a function, so it can only be set from code.`);
};

/** A record with some of these keys, and all of those that are required. */
export const record =
  (checks: Readonly<Record<string, Check>>, required: readonly string[] = []): Check =>
  (where, name, value: Record<string, never>) => {
    checkOptions(`${where}: ${name}`, value, Object.keys(checks));
    for (const key of new Set([...required, ...Object.keys(value)])) checks[key](where, `${name}.${key}`, value[key]);
  };
