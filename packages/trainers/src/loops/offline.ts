import { evaluate, type Episode } from '@rl/collectors';
import type { PolicyFunction } from '@rl/nn';
import type { TensorDict } from '@rl/tensor';
import { jointPolicy } from '../acting.js';
import type { Setup } from '../setup.js';
import type { Loop, Training } from './loop.js';
import { Replay, type Learning, type ReplayOptions } from './replay.js';
import { compiledPolicy } from './source.js';

/** With no collection there are no training episodes, so the curve comes from this many short evaluations. */
const CHECKS = { times: 25, episodes: 5 };

/** The off-policy loop without a collector: load the dataset, then sample and learn. A step is an update. */
export function offlineTraining(
  setup: Setup,
  options: Required<ReplayOptions>,
  parts: Learning & { readonly policy: PolicyFunction },
): Training {
  const { env, steps } = setup;
  const dataset = setup.dataset!;
  const replay = new Replay(setup.groups[0], options, parts, { capacity: dataset.steps, updates: steps });
  const acting = jointPolicy(setup, [parts]);
  const policy = compiledPolicy(setup, acting);
  const period = Math.ceil(steps / CHECKS.times);
  const episodes: Episode[] = [];
  const check = async (endStep: number): Promise<void> => {
    const rng = setup.rng.split('checks');
    const { returns, lengthMean } = await evaluate({ env, policy, episodes: CHECKS.episodes, rng });
    episodes.push(...returns.map((value) => ({ return: value, length: lengthMean, endStep, streamId: 0 })));
  };
  const loop: Loop = {
    async start(signal) {
      // A checkpoint has brought the rows back.
      if (replay.canSample) return;
      for await (const batch of dataset as AsyncIterable<TensorDict>) {
        signal?.throwIfAborted();
        replay.store(batch);
        setup.observe(batch.fields.observation);
      }
      replay.flush();
    },
    round() {
      replay.update();
      const endStep = replay.updates.value;
      return endStep % period === 0 ? check(endStep) : undefined;
    },
    takeEpisodes: () => episodes.splice(0),
    get steps() {
      return replay.updates.value;
    },
    get updates() {
      return replay.updates.value;
    },
    get latest() {
      return replay.latest;
    },
  };
  return { loop, policy: acting };
}
