import type { EnvDefinition } from '@rl/envs';
import { fitsObservation } from '@rl/envs/internal';
import { isImageSpec } from '@rl/nn/internal';
import { sameSpec, UsageError, type LeafSpec } from '@rl/tensor';
import { formatPath, isRecord, isSpec, leafSpecs, sameShape } from '@rl/tensor/internal';
import type { Algorithm } from '../../algorithm/define.js';
import type { LoopName, LoopOptions } from '../../algorithm/options.js';
import type { Inputs } from '../../model/inputs/settings.js';
import { NETWORK_OPTIONS } from '../../model/options.js';
import { hashWeights } from '../../policy/score.js';
import { storedOptions } from '../checkpoints/format.js';
import type { EarlierRun } from '../request.js';
import type { Origin, RunConfig } from '../summary.js';
import { upgradeConfig } from '../upgrade.js';

/* What a run that starts from another's weights takes over of its settings. */

const NETWORK_KEYS = [...Object.keys(NETWORK_OPTIONS), 'memory', 'sharedWeights'];
/** How long the policy is held: long enough for a critic to catch up, but at most a share of the run. */
const HOLD = { batches: 8, onPolicySteps: 16_384, replayUpdates: 1500, mostShare: 0.1 };

/** Whether the networks read two specs alike. Numbers are standardised whatever their bounds, but images are not. */
function isReadAlike(a: LeafSpec, b: LeafSpec): boolean {
  const areNumbers = [a, b].every((spec) => ['bounded', 'unbounded'].includes(spec.kind) && !isImageSpec(spec));
  return areNumbers && a.dtype === b.dtype && sameShape(a.shape, b.shape);
}

/** The arrays whose cells are read as one of some codes. With other bounds, a new code would pass for an old one. */
function codedArrays({ options }: RunConfig): string[] {
  return Object.entries((options.inputs ?? {}) as Inputs).flatMap(([name, input]) =>
    input.as === 'board' && input.codes.some(({ length }) => length > 0) ? [name, ...(input.with ?? [])] : [],
  );
}

function specDifferences({ config, policy }: EarlierRun, env: EnvDefinition, key: 'observation' | 'action'): string[] {
  if (key === 'observation' && env.agents && fitsObservation(policy.observation, env)) return [];
  const [before, now] = [policy[key], env[key]].map(
    (spec) => new Map(leafSpecs(spec).map(([path, leaf]) => [formatPath([key, ...path]), leaf])),
  );
  const differences = [...new Set([...before.keys(), ...now.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), now.get(name)];
    if (!was || !is) return `${name} ${was ? 'is gone' : 'is new'}`;
    const fits =
      sameSpec(was, is) || (key === 'observation' && isReadAlike(was, is) && !codedArrays(config).includes(name));
    return fits ? [] : `${name} was ${was} and is now ${is}`;
  });
  // A row of inputs or outputs has the entries in their order.
  const [was, is] = [before, now].map((entries) => [...entries.keys()].join(', '));
  return differences.length > 0 || was === is ? differences : [`the order was ${was} and is now ${is}`];
}

/** Refuses what is no run, and a run whose specs differ from the environment's, with each entry that does. */
export function checkEarlierRun(from: EarlierRun, env: EnvDefinition): void {
  if (!isRecord(from?.config?.options) || !isSpec(from.policy?.observation))
    throw new UsageError('train: from must have a config and a policy, as an agent and loadRun(directory) do.');
  const differences = (['observation', 'action'] as const).flatMap((key) => specDifferences(from, env, key));
  if (differences.length === 0) return;
  throw new UsageError(
    `The earlier run's weights do not fit this environment: ${differences.join('; ')}. Undo that, or start without them.`,
  );
}

/** The options that an algorithm takes over: all of them from a run of its own, and from another those of the networks. */
export function inheritedOptions({ config }: EarlierRun, { name, factory, options }: Algorithm): RunConfig['options'] {
  if (config.options.network && !storedOptions(config).network && options.network === undefined)
    throw new UsageError("The earlier run's network is code, which no run stores. Give the same network again.");
  const isTaken = (key: string): boolean =>
    key in factory.schemas && (name === config.algorithm || NETWORK_KEYS.includes(key));
  const stored = Object.entries(storedOptions(upgradeConfig(config)));
  const taken = Object.fromEntries(stored.filter(([key]) => isTaken(key)));
  // An option that the earlier run did not have was off.
  const off = { ...(isTaken('memory') && { memory: null }), ...(isTaken('layerNorm') && { layerNorm: false }) };
  if (!isRecord(taken.memory) || factory.definition.loop !== 'on-policy') return { ...off, ...taken };
  const { burnIn: _, ...memory } = taken.memory;
  return { ...off, ...taken, memory };
}

/** What a run records of the one that it starts from. */
export function planOrigin(
  { config, policy }: EarlierRun,
  loop: LoopName,
  { envs, stepsPerEnv, updatesPerStep = 1 }: LoopOptions<'off-policy'>,
  steps: number,
): Origin {
  const enough =
    loop === 'on-policy'
      ? Math.max(HOLD.batches * envs * stepsPerEnv, HOLD.onPolicySteps)
      : HOLD.replayUpdates / updatesPerStep;
  // A search's targets do not depend on a critic that is new.
  const holdSteps = loop === 'search' ? 0 : Math.ceil(Math.min(enough, HOLD.mostShare * steps));
  return { algorithm: config.algorithm, weightsSha256: hashWeights(policy.program), holdSteps };
}
