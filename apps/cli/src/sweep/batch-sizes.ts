import { UsageError } from '@rl/tensor';
import { describeSettings } from './describe.js';
import { allSettings, type Configuration, type SweepPlan } from './trials.js';

/** Each seed of a batch takes the memory of a run. */
const USUAL_ON_CUDA = 32;

/** Why a configuration's seeds cannot train as one batch, as a clause. */
async function obstacleTo(configuration: Configuration, env: string): Promise<string | undefined> {
  // These load TensorFlow.js, which a sweep that goes on needs for nothing else.
  const { readRequest } = await import('../request.js');
  const { useRuntime } = await import('@rl/runtime');
  const { oneCallObstacle } = await import('@rl/trainers/internal');
  const request = await readRequest({}, {}, { ...allSettings(configuration), env });
  using dataset = request.dataset;
  // Every compiled runtime has the same answer, and the GPU is left to the trials.
  await useRuntime(request.runtime === 'cuda' ? 'wasm' : request.runtime);
  return oneCallObstacle({ ...request, dataset }, configuration.config);
}

/**
 * For each configuration, the most seeds that train as one batch. Unless the user has asked for a size, batches are for
 * a GPU, which processes only take turns on.
 */
export async function batchSizes({ configurations, env }: SweepPlan, asked?: number): Promise<number[]> {
  const sizes: number[] = [];
  for (const configuration of configurations) {
    const wanted = asked ?? (configuration.settings.runtime === 'cuda' ? USUAL_ON_CUDA : 1);
    const obstacle = wanted > 1 ? await obstacleTo(configuration, env) : undefined;
    if (obstacle !== undefined && asked !== undefined) {
      const which = configurations.length > 1 ? `With ${describeSettings(configuration.varied)}: ` : '';
      throw new UsageError(`${which}The seeds cannot train as one batch, since ${obstacle}. Remove --batch-seeds.`);
    }
    sizes.push(obstacle === undefined ? wanted : 1);
  }
  return sizes;
}
