import { adam, dueling, epsilonGreedy, greedyActor, hardUpdate, type Exploration, type Network } from '@rl/nn';
import { option, schema, type Annealed, type OptionValues } from '@rl/tensor';
import type { NamedUpdates, Task, TaskNetworkOptions } from '../algorithm/index.js';

/* What the algorithms with one network of discrete action values have in common. */

export const Q_NETWORK_OPTIONS = {
  learningRate: option(schema.annealed({ min: 0 }), { from: 1e-3, to: 0 }, "The optimizer's step size."),
  maxGradientNorm: option(schema.orNull(schema.positive), 10, "The limit of the gradients' norm, or null for none."),
  targetPeriod: option(
    schema.count,
    100,
    'The updates between copies to the target network. More is steadier and slower.',
  ),
  dueling: option(schema.boolean, false, "Learn the state's value separately from each action's advantage."),
};

export const DOUBLE = option(
  schema.boolean,
  true,
  'Let the online network choose the next action, against overestimation.',
);

export const USUAL_EPSILON = { from: 1, to: 0.05, fraction: 0.2 };

/** Those of them that collect their own steps. */
export const Q_LEARNING = {
  loop: 'off-policy',
  supports: { actions: ['discrete'], memory: true },
  steps: 100_000,
  options: {
    ...Q_NETWORK_OPTIONS,
    epsilon: option(schema.annealed({ min: 0, max: 1 }), USUAL_EPSILON, 'The probability of a random action.'),
    noise: option(
      schema.orNull(schema.positive),
      null,
      'σ₀ of noisy layers, which learn how much to explore, or null.',
    ),
  },
  defaults: { stepsPerEnv: 16, updatesPerStep: 0.5, batchSize: 64 },
  replaces: { network: ['noise'] },
  // The steps of a sequence are much alike, so with memory a batch needs more of them.
  implied: ({ memory }: { readonly memory?: unknown }) => (memory ? { batchSize: 256, updatesPerStep: 0.125 } : {}),
} as const;

interface QNetworkDesign {
  /** The outputs for each action. Default 1. */
  readonly atoms?: number;
  readonly mixer?: { online: Network; target: Network };
  /** Changes what is asked of `task.network`. */
  readonly shape?: (usual: TaskNetworkOptions) => TaskNetworkOptions;
}

/** The network, its target, and what updates them and a team's mixer. */
export function qNetwork(
  task: Task,
  options: OptionValues<typeof Q_NETWORK_OPTIONS> & { readonly noise?: number | null },
  { atoms = 1, mixer, shape = (usual) => usual }: QNetworkDesign = {},
): [{ critic: Network; targetCritic: Network }, NamedUpdates] {
  const outputs = (task.actionSize + Number(options.dueling)) * atoms;
  const body = task.network('critic', shape({ outputs, noise: options.noise ?? undefined }));
  const critic = options.dueling ? dueling(body, { atoms }) : body;
  const targetCritic = task.target('critic', critic);
  const learningRate = task.updateSchedule(options.learningRate);
  const maxGradientNorm = options.maxGradientNorm ?? undefined;
  const period = options.targetPeriod;
  const optimizers = {
    critic: adam({ critic, ...(mixer && { mixer: mixer.online }) }, { learningRate, maxGradientNorm }),
  };
  const after = {
    critic: hardUpdate(critic, targetCritic, { period }),
    ...(mixer && { mixer: hardUpdate(mixer.online, mixer.target, { period }) }),
  };
  return [
    { critic, targetCritic },
    { optimizers, after },
  ];
}

/** An actor that takes the best of some action values, and explores ε-greedily. */
export function epsilonGreedyActor(
  task: Task,
  values: Network,
  epsilon: Annealed,
): { actor: Network; exploration: Exploration } {
  const exploration = epsilonGreedy({ actions: task.actionSize, epsilon: task.stepSchedule(epsilon) });
  return { actor: greedyActor(values), exploration };
}
