import { adam, deterministicActor, ensemble, gaussianNoise, ornsteinUhlenbeck, softUpdate } from '@rl/nn';
import type { Exploration, Network } from '@rl/nn';
import { ddpgLoss } from '@rl/objectives';
import { option, schema, type OptionValues } from '@rl/tensor';
import { defineAlgorithm, type OfflineParts, type Task } from '../algorithm/index.js';
import { MAXIMUM_ENTROPY } from './sac.js';

const { learningRate, tau } = MAXIMUM_ENTROPY.options;
export const DETERMINISTIC_OPTIONS = { learningRate, tau };

const noise = schema.oneOf(['gaussian', 'ornstein-uhlenbeck']);
const NOISE_OPTIONS = {
  exploration: option(noise, 'gaussian', 'The action noise. ornstein-uhlenbeck drifts, which helps to keep up a push.'),
  sigma: option(schema.annealed({ min: 0 }), 0.1, "The size of that noise, in units of half the action's range."),
};

type Networks = Record<'actor' | 'targetActor', Network> & Record<'critics' | 'targetCritics', Network[]>;

/** A deterministic actor with some critics. The actor and all the targets move on every `period`-th update. */
export function deterministicActorCritic(
  task: Task,
  { learningRate, tau }: OptionValues<typeof DETERMINISTIC_OPTIONS>,
  { criticCount, period }: { readonly criticCount: number; readonly period: number },
): [Networks, Omit<OfflineParts, 'loss'>] {
  const actor = deterministicActor(task.network('actor', { outputs: task.actionSize }));
  const critics = Array.from({ length: criticCount }, () =>
    task.network('critic', { extraInputs: task.actionSize, outputs: 1 }),
  );
  const targetActor = task.target('actor', actor);
  const targetCritics = critics.map((critic, i) => task.target(`critic${i}`, critic));
  const critic = ensemble(critics);
  const optimizers = { critics: adam({ critics: critic }, { learningRate: task.updateSchedule(learningRate) }) };
  // The critics share a memory, whose target must move only once.
  const following = task.memory
    ? [['critics', softUpdate(critic, ensemble(targetCritics), { tau })]]
    : critics.map((online, i) => [`critic${i}`, softUpdate(online, targetCritics[i], { tau })]);
  const delayed = {
    period,
    optimizers: { actor: adam({ actor }, { learningRate: task.updateSchedule(learningRate, period) }) },
    after: { actor: softUpdate(actor, targetActor, { tau }), ...Object.fromEntries(following) },
  };
  return [
    { actor, critics, targetActor, targetCritics },
    { actor, critic, squaredError: true, optimizers, delayed },
  ];
}

export function actionNoise(task: Task, options: OptionValues<typeof NOISE_OPTIONS> & { envs: number }): Exploration {
  const sigma = task.stepSchedule(options.sigma);
  if (options.exploration === 'gaussian') return gaussianNoise({ sigma });
  return ornsteinUhlenbeck({ sigma, envs: options.envs * task.agents, size: task.actionSize });
}

/** Deep deterministic policy gradient, for bounded continuous actions. Lillicrap et al. 2016. */
export const ddpg = defineAlgorithm({
  name: 'ddpg',
  description: 'Deep deterministic policy gradient: the simplest off-policy method for continuous actions',
  loop: 'off-policy',
  supports: { actions: ['bounded'], centralCritic: true, memory: true },
  steps: 50_000,
  options: { ...DETERMINISTIC_OPTIONS, ...NOISE_OPTIONS },
  presets: { 'Pendulum-v1': { steps: 20_000, options: { gamma: 0.98 } } },

  build(task, options) {
    const [networks, parts] = deterministicActorCritic(task, options, { criticCount: 1, period: 1 });
    const { actor, targetActor } = networks;
    const critics = { critic: networks.critics[0], targetCritic: networks.targetCritics[0] };
    const loss = ddpgLoss({ actor, targetActor, ...critics, gamma: options.gamma });
    return { ...parts, loss, targetActor, exploration: actionNoise(task, options) };
  },
});

/**
 * Multi-agent DDPG, for bounded continuous actions. Each group has its own policy, critic, buffer and annealed noise.
 * Lowe et al. 2017.
 */
export const maddpg = defineAlgorithm({
  ...ddpg.definition,
  name: 'maddpg',
  description: "DDPG for groups that may compete, with critics that see every agent's action",
  supports: { actions: ['bounded'], centralCritic: true, agents: 'many' },
  steps: 200_000,
  defaults: {
    centralCritic: true,
    sigma: { from: 0.5, to: 0.1, fraction: 0.5 },
    envs: 4,
    updatesPerStep: 0.25,
    batchSize: 128,
    tau: 0.01,
  },
  // Tag's numbers are near 1 as they come, and its chasers catch more when they stay so.
  presets: {
    'Tag-v0': { steps: 100_000, options: { gamma: 0.95, normalizeObservation: false, normalizeReward: false } },
  },
});
