import { parseOptions, schema, UsageError, type Rng } from '@rl/tensor';
import { isRecord, setEntry } from '@rl/tensor/internal';

/** Numbers from `min` to `max`, of which one is drawn for each episode. */
export interface ParameterRange {
  readonly min: number;
  readonly max: number;
}

/** A value at difficulty 0 and at difficulty 1. In between, it moves in a straight line. */
export interface EasyToHard<T = number> {
  readonly easy: T;
  readonly hard: T;
}

/** A number that `reset` is given. With `integer`, it is a whole number. */
export type Parameter = (ParameterRange | EasyToHard<number | ParameterRange>) & { readonly integer?: boolean };

const NUMBER = schema.number();
const ENDS = { min: NUMBER, max: NUMBER };
const INTEGER = { integer: schema.optional(schema.boolean) };
const END = schema.either(NUMBER, schema.record(ENDS));
const RANGE = schema.record({ ...ENDS, ...INTEGER });
const SPAN = schema.record({ easy: END, hard: END, ...INTEGER });

/** The schema of `successReturn`. */
const SUCCESS_RETURN = schema.either(NUMBER, schema.record({ easy: NUMBER, hard: NUMBER }));

/** The options of `defineEnv` that vary its episodes. Each parameter is checked by {@link checkParameters}. */
export const PARAMETER_OPTIONS = {
  parameters: schema.optional(
    schema.custom(isRecord, 'a record, such as { gap: { easy: 200, hard: 120 }, wind: { min: -1, max: 1 } }'),
  ),
  successReturn: schema.optional(SUCCESS_RETURN),
};

interface Declared {
  readonly parameters?: Readonly<Record<string, Parameter>>;
  readonly successReturn?: number | EasyToHard;
  readonly maxSteps?: number;
}

const isSpan = (parameter: object): parameter is EasyToHard<unknown> => 'easy' in parameter || 'hard' in parameter;
const asRange = (end: number | ParameterRange): ParameterRange =>
  typeof end === 'number' ? { min: end, max: end } : end;

function endsOf(parameter: Parameter): EasyToHard<ParameterRange> {
  if (!isSpan(parameter)) return { easy: parameter, hard: parameter };
  return { easy: asRange(parameter.easy), hard: asRange(parameter.hard) };
}

function checkParameter(where: string, name: string, parameter: Parameter): void {
  if (!isRecord(parameter)) {
    throw new UsageError(`${where}: parameters.${name} must be { min, max } or { easy, hard }.`);
  }
  parseOptions(
    where,
    { [`parameters.${name}`]: isSpan(parameter) ? SPAN : RANGE },
    { [`parameters.${name}`]: parameter },
  );
  for (const { min, max } of Object.values(endsOf(parameter))) {
    if (min > max) throw new UsageError(`${where}: parameters.${name} has min ${min} above max ${max}. Swap them.`);
    if (parameter.integer && !(Number.isSafeInteger(min) && Number.isSafeInteger(max))) {
      throw new UsageError(`${where}: parameters.${name} is an integer, so give it whole numbers.`);
    }
  }
}

/** Throws unless the parameters are well formed, and a difficulty comes with all that raising it needs. */
export function checkParameters(where: string, { parameters = {}, successReturn, maxSteps }: Declared): void {
  for (const [name, parameter] of Object.entries(parameters)) checkParameter(where, name, parameter);
  const span = Object.keys(parameters).find((name) => isSpan(parameters[name]));
  if (span === undefined) {
    if (successReturn === undefined) return;
    throw new UsageError(
      `${where}: successReturn has no effect without a difficulty. Add one, such as parameters: { gap: { easy: 200, hard: 120 } }.`,
    );
  }
  if (successReturn === undefined) {
    throw new UsageError(
      `${where}: parameters.${span} goes from easy to hard, so give successReturn: the return from which an episode ` +
        'counts as a success.',
    );
  }
  if (maxSteps === undefined) {
    throw new UsageError(`${where}: the difficulty rises only when episodes end, so give maxSteps.`);
  }
}

/** The value at a difficulty. It is exact at both ends, and where they are equal. */
export function interpolate(easy: number, hard: number, difficulty: number): number {
  return difficulty === 1 ? hard : easy + (hard - easy) * difficulty;
}

/** The parameters of one episode. */
export function drawParameters(
  parameters: Readonly<Record<string, Parameter>>,
  difficulty: number,
  rng: Rng,
): Record<string, number> {
  const drawn: Record<string, number> = {};
  for (const [name, parameter] of Object.entries(parameters)) {
    const { easy, hard } = endsOf(parameter);
    const min = interpolate(easy.min, hard.min, difficulty);
    const max = interpolate(easy.max, hard.max, difficulty);
    if (parameter.integer) setEntry(drawn, name, Math.round(min) + rng.integer(Math.round(max) - Math.round(min) + 1));
    else setEntry(drawn, name, rng.uniform(min, max));
  }
  return drawn;
}
