import { collector, randomPolicy } from '@rl/collectors';
import { Rng } from '@rl/tensor';
import { algorithmNamed, ALGORITHMS } from '../run/built-in.js';

const SMALL = {
  hidden: [4],
  envs: 3,
  stepsPerEnv: 4,
  batchSize: 6,
  epochs: 1,
  warmupSteps: 24,
  critics: 2,
  simulations: 4,
  size: 4,
  layers: 1,
  context: 2,
  ...{ beliefSize: 4, latents: 2, classes: 3, sequenceLength: 3, horizon: 2 },
};

/** Some steps of random play, as a dataset. */
export function recorded(env, steps) {
  using source = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: steps, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  const { observation, action } = env;
  return {
    observation,
    action,
    steps,
    async *[Symbol.asyncIterator]() {
      yield batch;
    },
  };
}

/** The options of `train` for a run of any algorithm that makes a few updates. */
export function smallRun(name, env, more = {}) {
  const { defaults, needsDataset } = ALGORITHMS.find((listing) => listing.name === name);
  const small = Object.fromEntries(Object.entries(SMALL).filter(([key]) => key in defaults));
  const dataset = needsDataset ? recorded(env, 40) : undefined;
  return { algorithm: algorithmNamed(name, { ...small, ...more }), env, dataset, steps: 96, episodes: 10, workers: 0 };
}
