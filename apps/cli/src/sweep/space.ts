import { Rng, UsageError } from '@rl/tensor';
import { checkChoice, checkNumber, checkOptions, isRecord } from '@rl/tensor/internal';
import type { Settings } from '../config.js';
import { formatCount } from '../output.js';

/** More is taken for a mistake: planning alone would take minutes. */
export const MOST_TRIALS = 10_000;

const SCALES = ['linear', 'log', 'integer'] as const;
/** A drawn value is cut to about this many digits of its range, so that the table shows what was run. */
const DIGITS = 3;
const DRAWS_PER_SAMPLE = 100;

interface Range {
  readonly min: number;
  readonly max: number;
  readonly scale: (typeof SCALES)[number];
}

/** The values that each varied setting may take, by its dotted key. */
export type Space = ReadonlyMap<string, readonly unknown[] | Range>;

const isChoices = (values: unknown): values is readonly unknown[] => Array.isArray(values);

function readRange(where: string, range: Record<string, unknown>): Range {
  checkOptions(where, range, ['min', 'max', 'scale']);
  const scale = checkChoice(where, 'scale', String(range.scale ?? 'linear').toLowerCase(), SCALES);
  const limits = { integer: scale === 'integer', ...(scale === 'log' && { above: 0 }) };
  const min = checkNumber(where, 'min', range.min, limits);
  return { min, max: checkNumber(where, 'max', range.max, { ...limits, above: min }), scale };
}

/** Checks the entries of `vary`. */
export function readSpace(vary: Settings): Space {
  const entries = Object.entries(vary).map(([key, values]): [string, readonly unknown[] | Range] => {
    const where = `vary.${key}`;
    if (isRecord(values) && ('min' in values || 'max' in values) && !Object.values(values).some(isChoices))
      return [key, readRange(where, values)];
    if (!isChoices(values) || values.length === 0) {
      const part = isRecord(values)
        ? ` For a part of it, write its dotted key, as in ${key}.${Object.keys(values)[0]}.`
        : '';
      throw new UsageError(
        `${where} must be a list of values, or a range such as { min: 1e-4, max: 1e-2, scale: log }.${part}`,
      );
    }
    const spelled = values.map((value) => JSON.stringify(value));
    const twice = spelled.find((text, i) => spelled.indexOf(text) < i);
    if (twice !== undefined) throw new UsageError(`${where} has the value ${twice} twice.`);
    return [key, values];
  });
  return new Map(entries);
}

/** How many configurations there are. */
export function sizeOf(space: Space): number {
  const count = (values: readonly unknown[] | Range): number =>
    isChoices(values) ? values.length : values.scale === 'integer' ? values.max - values.min + 1 : Infinity;
  return [...space.values()].reduce((product, values) => product * count(values), 1);
}

/** Every combination. The last setting changes fastest. */
export function grid(space: Space): Settings[] {
  let all: Settings[] = [{}];
  for (const [key, values] of space) {
    if (!isChoices(values))
      throw new UsageError(`vary.${key} is a range, so the search is random: say how many to draw, with --samples.`);
    if (all.length * values.length > MOST_TRIALS)
      throw new UsageError(`The grid has over ${formatCount(MOST_TRIALS)} configurations. Draw some with --samples.`);
    all = all.flatMap((settings) => values.map((value) => ({ ...settings, [key]: value })));
  }
  return all;
}

function draw(values: readonly unknown[] | Range, rng: Rng): unknown {
  if (isChoices(values)) return values[rng.integer(values.length)];
  const { min, max, scale } = values;
  if (scale === 'integer') return min + rng.integer(max - min + 1);
  const exact = scale === 'log' ? Math.exp(rng.uniform(Math.log(min), Math.log(max))) : rng.uniform(min, max);
  const shared = Math.max(Math.ceil(Math.log10(Math.abs(exact) / (max - min))), 0);
  return Math.min(Math.max(Number(exact.toPrecision(Math.min(DIGITS + shared, 17))), min), max);
}

/** `count` different configurations. More samples, or another varied setting, leave the earlier draws as they were. */
export function sample(space: Space, count: number, seed: number): Settings[] {
  const streams = [...space].map(([key, values]) => ({ key, values, rng: new Rng(seed).split('search', key) }));
  const found = new Map<string, Settings>();
  const draws = count > sizeOf(space) ? 0 : count * DRAWS_PER_SAMPLE;
  for (let i = 0; i < draws && found.size < count; i++) {
    const settings = Object.fromEntries(streams.map(({ key, values, rng }) => [key, draw(values, rng)]));
    found.set(JSON.stringify(settings), settings);
  }
  if (found.size === count) return [...found.values()];
  throw new UsageError(`What is varied does not give ${count} different configurations. Lower samples, or remove it.`);
}
