import { hindsight, inMemory, replayBuffer, type GoalRules } from '@rl/buffers';
import { ndarray, Rng, TensorDict, type NdArray } from '@rl/tensor';
import type { TimedRow, Workload } from '../row.js';

/** The sizes of FetchPush, with the usual settings of hindsight replay. */
const SIZES = { state: 25, goal: 3, action: 4, episode: 50, copies: 4, batch: 256 };

const GOAL: GoalRules = {
  achieved: 'achieved',
  desired: 'desired',
  reward: (at, target) => (Math.hypot(at[0] - target[0], at[1] - target[1], at[2] - target[2]) > 0.05 ? -1 : 0),
};

/** One environment's steps, each a batch of shape `[1, 1]`. */
function randomEpisode(rng: Rng): TensorDict[] {
  const draw = (size: number): NdArray =>
    ndarray(
      Float32Array.from({ length: size }, () => rng.uniform()),
      { shape: [1, 1, size] },
    );
  const flag = (value: boolean): NdArray => ({ shape: [1, 1, 1], dtype: 'bool', data: Uint8Array.of(Number(value)) });
  const desired = draw(SIZES.goal);
  const seen = Array.from({ length: SIZES.episode + 1 }, () => {
    return { state: draw(SIZES.state), achieved: draw(SIZES.goal), desired };
  });
  return seen.slice(1).map((observation, step) => {
    const done = flag(step === SIZES.episode - 1);
    const reward = ndarray([GOAL.reward(observation.achieved.data, desired.data)], { shape: [1, 1, 1] });
    const next = { observation, reward, terminated: flag(false), truncated: done, done };
    return new TensorDict({ observation: seen[step], action: draw(SIZES.action), next }, [1, 1]);
  });
}

function storingAndSampling(steps: number): Workload {
  const rng = new Rng(0);
  const episode = randomEpisode(rng);
  const storage = inMemory({ capacity: steps * (1 + SIZES.copies) });
  const buffer = replayBuffer({ storage, batchSize: SIZES.batch, rng });
  const relabelled = hindsight({ goal: GOAL, copies: SIZES.copies, rng: rng.split('hindsight') });
  const store = (step: TensorDict): void => {
    buffer.extend(step);
    buffer.extend(relabelled.push(step));
  };
  for (let stored = 0; stored < steps; stored += SIZES.episode) episode.forEach(store);
  const into = buffer.sample();
  return {
    run() {
      for (const step of episode) {
        store(step);
        buffer.sample({ into });
      }
    },
  };
}

/** An episode is stored step by step in a full buffer, with a sample after each step. Four rows in five have a new goal. */
export const HINDSIGHT_ROWS: readonly TimedRow[] = [10_000, 100_000].map((steps) => ({
  name: `hindsight_store_sample[${steps}-${SIZES.batch}]`,
  group: 'buffer',
  note: 'We relabel when an episode ends, keep the copies, and refill one batch. HerReplayBuffer relabels each sample, in a fifth of the memory.',
  rivals: [{ peer: 'sb3', workload: 'hindsight', options: { ...SIZES, steps } }],
  prepare: () => storingAndSampling(steps),
}));
