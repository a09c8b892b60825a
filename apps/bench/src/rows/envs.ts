import { collector, freeRunningCollector, inStepCollector, programPolicy, randomPolicy, rollout } from '@rl/collectors';
import type { Collector } from '@rl/collectors';
import { asyncBatchEnv, builtInEnv, type EnvDefinition } from '@rl/envs';
import { gymnasiumEnv } from '@rl/gymnasium';
import { mujocoEnv } from '@rl/mujoco';
import { categoricalActor, mlp, policy } from '@rl/nn';
import { traceProgram } from '@rl/runtime';
import { Rng, UsageError, zeros } from '@rl/tensor';
import { Missing, type TimedRow, type Workload } from '../row.js';

const EPISODE_STEPS = 50;
const FRAMES = 100;
const WARM_UP_BATCHES = 11;
const POLICY_FRAMES = 1000;

const ROLLOUTS = {
  simple: { size: 1 },
  transformed: { size: 1 },
  serial: { size: 3 },
  parallel: { size: 3, workers: 3 },
};

/** A call is 1,000 steps of each cheetah. They end with an episode, so each call includes as many resets as the peer's. */
export const ENV_ROWS = Object.entries(ROLLOUTS).map(([kind, options]): TimedRow => ({
  name: `test_${kind}`,
  group: 'env',
  rivals: [{ peer: 'torchrl', workload: 'rollout', options: { kind } }],
  async prepare() {
    const rng = new Rng(0);
    const env = await mujocoEnv('cheetah-run', kind === 'transformed' ? { maxSteps: EPISODE_STEPS } : {});
    const envs = await asyncBatchEnv(env, { ...options, rng });
    return { run: () => rollout(envs, { steps: 1000, rng }), close: () => envs.close() };
  },
}));

const TASKS = {
  cheetah: (): Promise<EnvDefinition> => mujocoEnv('cheetah-run', { maxSteps: EPISODE_STEPS }),
  async pong(): Promise<EnvDefinition> {
    try {
      return await gymnasiumEnv('ALE/Pong-v5', { maxSteps: EPISODE_STEPS, kwargs: { frameskip: 1 } });
    } catch (cause) {
      throw cause instanceof UsageError ? new Missing(cause.message, { cause }) : cause;
    }
  },
};

type AnyCollector = Pick<Collector<unknown>, 'nextBatch' | 'close'>;

const ARRANGEMENTS: Record<string, (env: EnvDefinition, rng: Rng) => AnyCollector> = {
  single: (env, rng) => collector({ env, policy: randomPolicy(env.action), stepsPerEnv: FRAMES, rng }),
  sync: (env, rng) => inStepCollector({ env, envs: 2, workers: 2, stepsPerEnv: FRAMES / 2, rng }),
  async: (env, rng) => freeRunningCollector({ env, workers: 2, stepsPerEnv: FRAMES, batchesAhead: 1, rng }),
};

async function fetching(source: AnyCollector): Promise<Workload> {
  for (let batch = 0; batch < WARM_UP_BATCHES; batch++) await source.nextBatch();
  return { run: () => source.nextBatch(), close: () => source.close() };
}

export const COLLECTOR_ROWS = Object.entries(TASKS).flatMap(([task, makeEnv]) =>
  Object.entries(ARRANGEMENTS).map(([arrangement, make]): TimedRow => ({
    name: `test_${arrangement}${task === 'pong' ? '_pixels' : ''}`,
    group: 'collector',
    rivals: [{ peer: 'torchrl', workload: 'collect', options: { task, arrangement } }],
    prepare: async () => fetching(make(await makeEnv(), new Rng(0))),
  })),
);

async function onWorkers(workers: number): Promise<Workload> {
  const env = await mujocoEnv('HalfCheetah-v5');
  return fetching(inStepCollector({ env, envs: 2, workers, stepsPerEnv: 500, rng: new Rng(0) }));
}

/** One CartPole with a sampling 64×64 policy, and 1,000 steps of HalfCheetah on one worker and on two. */
export const EXTRA_COLLECTOR_ROWS: readonly TimedRow[] = [
  {
    name: `collect_with_policy[CartPole-${POLICY_FRAMES}]`,
    group: 'collector',
    rivals: [{ peer: 'torchrl', workload: 'collect_with_policy', options: { frames: POLICY_FRAMES } }],
    async prepare(): Promise<Workload> {
      const [env, rng] = [builtInEnv('CartPole-v1'), new Rng(0)];
      const actor = categoricalActor(mlp({ inputs: 4, outputs: 2, activation: 'tanh', rng }));
      const example = { observation: zeros([1, 4]), isFirst: zeros([1, 1], 'bool'), key: zeros([1, 2], 'int32') };
      const acting = programPolicy(traceProgram(policy(actor, 'random'), example), { action: env.action });
      const source = collector({ env, policy: acting, stepsPerEnv: POLICY_FRAMES, rng });
      return { run: () => source.collect(), close: () => [source, acting].forEach((part) => void part.close()) };
    },
  },
  {
    name: 'collect_on_two_workers[HalfCheetah-1000]',
    group: 'collector',
    rivals: [],
    baseline: { name: 'one worker', prepare: (): Promise<Workload> => onWorkers(1) },
    prepare: (): Promise<Workload> => onWorkers(2),
  },
];
