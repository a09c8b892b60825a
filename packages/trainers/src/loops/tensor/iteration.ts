import type { EnvDefinition } from '@rl/envs';
import { compile, permutations, type AsArrays } from '@rl/runtime';
import { envErrorFrom } from '@rl/tensor-envs/internal';
import type { Acting } from '../../agents/acting.js';
import type { LoopOptions } from '../../algorithm/options.js';
import { countingFailure } from '../failed-update.js';
import type { Iteration, IterationResult, Loop, LoopContext, UpdateCount } from '../loop.js';
import { updatesBefore } from '../on-policy/phase.js';
import { phaseSizes } from '../on-policy/sizes.js';
import type { GroupTrainer } from '../on-policy/trainer.js';
import { TensorReturnScaler } from './return-scaler.js';
import { TensorSource } from './source.js';

/** What an on-policy loop has built before it collects. */
interface OnPolicyRun {
  /** With tensor rules, and its actions in its own units. */
  readonly env: EnvDefinition;
  readonly trainer: GroupTrainer;
  readonly acting: Acting;
  readonly updates: UpdateCount;
}

/** The part of an on-policy loop that depends on how it collects. */
export type Rounds = Omit<Loop, 'updates' | 'greedy' | 'sampling'>;

/** The rounds of an on-policy loop on a tensor environment. Each is one compiled call, which has no inputs. */
export function tensorRounds(
  { agents, parts, rng }: LoopContext,
  options: LoopOptions<'on-policy'>,
  { env, trainer, acting, updates }: OnPolicyRun,
): Rounds {
  const { envs, stepsPerEnv } = options;
  const sizes = phaseSizes(options);
  const source = new TensorSource({ env, acting, envs, stepsPerEnv, rng });
  parts.keep('source', { close: () => source.close() });
  const statistics = agents.groups[0].preprocessor.onTensors();
  const scaler = options.normalizeReward ? parts.replace('rewardScaler', new TensorReturnScaler(options)) : undefined;
  let latest: AsArrays<IterationResult> | undefined;

  const iteration: Iteration = {
    body() {
      const { rollout, episodes, extra: discounted } = source.collect((outcome) => scaler?.step(outcome));
      const reward = scaler?.scale(rollout.next.reward, discounted!) ?? rollout.next.reward;
      statistics.prime(rollout.observation);
      const orders = permutations(source.rng, sizes.epochs, sizes.rows);
      const last = trainer.phase({ ...rollout, next: { ...rollout.next, reward } }, orders);
      statistics.observe(rollout.observation);
      return { last, episodes };
    },
    finish(call) {
      try {
        latest = countingFailure(call, (steps) => updatesBefore(steps, sizes));
      } catch (error) {
        throw envErrorFrom(error) ?? error;
      }
      source.record(latest.episodes);
      updates.value += sizes.updates;
    },
  };
  const compiled = parts.keep('iteration', compile(iteration.body));
  return {
    source,
    iteration,
    steps: () => source.steps,
    round: () => iteration.finish(() => compiled(undefined, latest)),
    latest: () => latest?.last,
    takeEpisodes: () => source.episodes.take(),
    predictors: [{ ...trainer, rewardScale: () => scaler?.deviation ?? 1 }],
  };
}
