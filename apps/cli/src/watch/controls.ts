import type { EnvDefinition } from '@rl/envs';
import { gameRules } from '@rl/envs/internal';
import { KEYS, UsageError, type Infer, type LeafSpec, type NdArray, type Spec } from '@rl/tensor';
import { entryAt, leafSpecs } from '@rl/tensor/internal';
import { formatNumber } from '../play/board.js';
import type { Control, SoloSetup } from './protocol.js';

/** Nobody plays more by hand. */
const MOST = { controls: 12, options: 256 };

/** Every value of a discrete number. Of a continuous one, the ends and the middle of its range. */
function valuesOf(spec: LeafSpec, element: number): number[] {
  if (spec.kind !== 'bounded' && spec.kind !== 'unbounded')
    return Array.from({ length: MOST.options + 1 }, (_, value) => value).filter((value) => spec.allows(value, element));
  const bounds = spec.kind === 'bounded' ? [spec.low[element], spec.high[element]] : [-Infinity, Infinity];
  const low = Number.isFinite(bounds[0]) ? bounds[0] : Math.min(-1, bounds[1] - 2);
  const high = Number.isFinite(bounds[1]) ? bounds[1] : Math.max(1, low + 2);
  const middle = (low + high) / 2;
  return [...new Set([low, spec.allows(middle, element) ? middle : Math.round(middle), high])];
}

/** The controls of a game of one player, unless it has too many. */
export function soloSetup(env: EnvDefinition): SoloSetup | undefined {
  const leaves = leafSpecs(env.action);
  if (env.agents || env.createAgainst || leaves.reduce((sum, [, { size }]) => sum + size, 0) > MOST.controls)
    return undefined;
  const rules = gameRules(env);
  const controls = leaves.flatMap(([path, spec]) =>
    Array.from({ length: spec.size }, (_, element) => ({
      name: spec.size === 1 ? path.join('.') : `${path.join('.') || 'action'}[${element}]`,
      options: valuesOf(spec, element).map((value) => ({
        label: rules?.moveNames?.[value] ?? formatNumber(value),
        value,
      })),
    })),
  );
  if (controls.some(({ options }) => options.length > MOST.options)) return undefined;
  const hasMask = env.observation.kind === 'composite' && KEYS.actionMask in env.observation.entries;
  return { controls, isTurnBased: rules !== undefined || hasMask };
}

/** The action, as a batch of one row, in which each control has the option with the given index. */
export function actionOf(spec: Spec, controls: readonly Control[], indices: unknown): Infer<Spec> {
  const isIndex = (index: unknown, i: number): boolean =>
    Number.isInteger(index) && (index as number) in controls[i].options;
  if (!Array.isArray(indices) || indices.length !== controls.length || !indices.every(isIndex))
    throw new UsageError('An action must have the index of one option for each control.');
  const values = controls.map(({ options }, i) => options[indices[i]].value);
  const action = spec.zeros([1]);
  for (const [path, { size }] of leafSpecs(spec)) (entryAt(action, path) as NdArray).data.set(values.splice(0, size));
  return action;
}
