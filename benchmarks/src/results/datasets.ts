import { join } from 'node:path';
import { collector, programPolicy, randomPolicy } from '@rl/collectors';
import { minariWriter } from '@rl/datasets';
import { builtInEnv } from '@rl/envs';
import { Rng } from '@rl/tensor';
import { once, runOf } from './runs.js';
import { TASKS } from './tasks.js';

const EXPERTS: Readonly<Record<string, string>> = { 'CartPole-v1': 'ppo', 'Pendulum-v1': 'sac' };
const STEPS_OF_EACH_HALF = 50_000;

/** A dataset of whole episodes: 50,000 steps of random play, and as many of the expert that seed 0 trains. */
export function mixedDataset(root: string, id: string): Promise<string> {
  return once(join(root, `dataset-${id}`), async (path) => {
    const env = builtInEnv(id);
    const { observation, action } = env;
    const { policy: trained } = await runOf(
      root,
      TASKS.find((task) => task.env === id && task.algorithm === EXPERTS[id])!,
      0,
    );
    using expert = programPolicy(trained.program, { action });
    using writer = await minariWriter({ path, observation, action, envId: id });
    for (const [half, policy] of [randomPolicy(action), expert].entries()) {
      using source = collector({ env, policy, stepsPerEnv: 1, rng: new Rng(0).split('dataset', half) });
      while (writer.steps < (half + 1) * STEPS_OF_EACH_HALF) writer.write(source.collect());
    }
    writer.close();
  });
}
