/* global Worker */
import { inMemory, replayBuffer, sharedWriter } from '@rl/buffers';
import { freeRunningCollector, rollout } from '@rl/collectors';
import { asyncBatchEnv, builtInEnv, frameStack, normalizeObservation, Rng } from '@rl/envs';
import { RunningMoments, transformEnv, useWebWorkers } from '@rl/envs';
import { ndarray } from '@rl/tensor';
import { algorithmNamed, train } from '@rl/trainers';
import game from './game.js';

const start = () => new Worker(new URL('./game-worker.js', import.meta.url), { type: 'module' });

/** A user's environment behind every kind of wrapper that has a source. `train` also rescales its actions. */
function wrapped(options) {
  const moments = new RunningMoments([1]);
  moments.update(ndarray([[-3], [3]]));
  return transformEnv(game(options), [normalizeObservation({ moments }), frameStack({ count: 2 })]);
}

export async function training({ algorithm = 'ppo', env, settings, script, ...options }) {
  if (script !== null) useWebWorkers(script ? () => new Worker(script, { type: 'module' }) : start);
  const agent = await train({
    algorithm: algorithmNamed(algorithm, settings),
    env: typeof env === 'string' ? builtInEnv(env) : wrapped(env),
    episodes: 2,
    ...options,
  });
  return { ...agent.summary, workers: agent.config.workers };
}

export async function batch({ workers }) {
  useWebWorkers(start);
  const envs = await asyncBatchEnv(builtInEnv('CartPole-v1'), { size: 3, workers, rng: new Rng(0) });
  const { next } = (await rollout(envs, { steps: 50, rng: new Rng(1) })).fields;
  const memory = envs.observation.data.buffer.constructor.name;
  await envs.close();
  return { memory, observations: [...next.observation.data], ends: next.done.data.filter(Boolean).length };
}

export async function sharedBuffer() {
  useWebWorkers(start);
  const rng = new Rng(0);
  const source = freeRunningCollector({ env: game(), workers: 2, stepsPerEnv: 50, totalSteps: 400, rng });
  try {
    const storage = inMemory({ capacity: 1000, shared: true, spec: source.spec });
    const buffer = replayBuffer({ storage, batchSize: 8, rng });
    await source.writeTo(sharedWriter(storage));
    while (source.steps < 400) await source.nextBatch();
    return buffer.size;
  } finally {
    await source.close();
  }
}
