import { adam, ensemble, policy, softUpdate, tanhNormalActor, targetNetwork } from '@rl/nn';
import { sacLoss, type TransitionBatch } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { OFF_POLICY_SETTINGS, offPolicyLoop, offPolicyUpdates, type OffPolicyOptions } from '../loops/off-policy.js';
import { SAC_PRESETS } from '../presets/off-policy.js';
import { annealed, number, scheduleOver, type Annealed } from '../settings.js';
import { NETWORK_SETTINGS, type NetworkOptions } from '../setup.js';
import { ENTROPY_SETTINGS, temperatureAndOptimizers, type EntropyOptions } from './entropy.js';

/** Options of {@link sac}. */
export interface SacOptions extends NetworkOptions, OffPolicyOptions, EntropyOptions {
  readonly learningRate?: Annealed;
  /** How far the target critics move towards the critics on each update. */
  readonly tau?: number;
}

export const SAC: Recipe<SacOptions> = {
  name: 'sac',
  description: 'Soft actor-critic: continuous control from few steps',
  actions: ['bounded'],
  steps: 50_000,
  presets: SAC_PRESETS,
  settings: {
    ...NETWORK_SETTINGS,
    ...OFF_POLICY_SETTINGS,
    ...ENTROPY_SETTINGS,
    learningRate: [1e-3, annealed({ min: 0 })],
    tau: [0.005, number({ above: 0, max: 1 })],
  },
  build(setup, options) {
    const { gamma, tau } = options;
    const learningRate = scheduleOver(options.learningRate, offPolicyUpdates(setup.steps, options));
    const { temperature, optimizers } = temperatureAndOptimizers(options, learningRate);
    const actor = tanhNormalActor(setup.network('actor', { outputs: 2 * setup.actionSize }));
    const critics = ensemble(
      [0, 1].map((i) => setup.network('critic', { extraInputs: setup.actionSize, outputs: 1 }, i)),
    );
    const targetCritics = setup.own('targetCritics', targetNetwork(critics));
    const learner = setup.learner<TransitionBatch>({
      loss: sacLoss({
        actor,
        critics,
        targetCritics,
        temperature,
        gamma,
        targetEntropy: options.targetEntropy ?? undefined,
      }),
      optimizers: [adam({ actor, critics }, { learningRate }), ...optimizers],
      after: [temperature, softUpdate(critics, targetCritics, { tau })],
    });
    return {
      loop: offPolicyLoop(setup, options, { exploring: policy(actor, 'random'), learner }),
      policy: policy(actor, 'deterministic'),
    };
  },
};

/** Soft actor-critic, for bounded continuous actions. Haarnoja et al. 2018. */
export function sac(options: SacOptions = {}): Algorithm {
  return configure(SAC, options);
}
