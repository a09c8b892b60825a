import { qmixMixer, targetNetwork, vdnMixer } from '@rl/nn';
import { qmixLoss } from '@rl/objectives';
import type { Tensors } from '@rl/runtime';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { worldOf } from '../central.js';
import { MADDPG_PRESETS, MIXER_PRESETS, TEAM_PPO_PRESETS } from '../presets/many-agents.js';
import { count, withDefaults } from '../settings.js';
import { seeing } from '../vision.js';
import { DQN, type DqnOptions } from './dqn.js';
import { PPO, type PpoOptions } from './ppo.js';
import { qNetwork, qTraining } from './q-network.js';
import { DDPG, type DdpgOptions } from './td3.js';

/* Every algorithm that collects its own steps trains many agents. These are the combinations that have names. */

/** Options of {@link mappo} and {@link ippo}. */
export type MappoOptions = Omit<PpoOptions, 'centralCritic'>;

function teamPpo(name: string, description: string, centralCritic: boolean): Recipe<MappoOptions> {
  const { centralCritic: _, ...settings } = PPO.settings;
  const build: Recipe<MappoOptions>['build'] = (setup, options) => PPO.build(setup, { ...options, centralCritic });
  return {
    ...PPO,
    name,
    description,
    needsAgents: true,
    readsState: centralCritic,
    steps: 1_000_000,
    presets: TEAM_PPO_PRESETS,
    settings,
    build,
  };
}

export const MAPPO = teamPpo('mappo', 'PPO for many agents, with a critic that sees the whole world', true);
export const IPPO = teamPpo('ippo', 'PPO for many agents, with a critic that sees only what its agent sees', false);

/** Options of {@link maddpg}. */
export type MaddpgOptions = DdpgOptions;

export const MADDPG: Recipe<MaddpgOptions> = {
  ...DDPG,
  name: 'maddpg',
  description: "DDPG for groups that may compete, with critics that see every agent's action",
  needsAgents: true,
  steps: 200_000,
  presets: MADDPG_PRESETS,
  settings: withDefaults(DDPG.settings, {
    centralCritic: true,
    sigma: { from: 0.5, to: 0.1, fraction: 0.5 },
    envs: 4,
    updatesPerStep: 0.25,
    batchSize: 128,
    tau: 0.01,
  }),
};

/** Options of {@link vdn}. */
export type VdnOptions = DqnOptions;

export const VDN: Recipe<VdnOptions> = {
  ...DQN,
  name: 'vdn',
  description: "Q-learning for a team, whose value is the sum of its agents' values",
  needsAgents: true,
  needsOneGroup: true,
  steps: 300_000,
  presets: MIXER_PRESETS,
  settings: withDefaults(DQN.settings, { updatesPerStep: 0.125, batchSize: 128 }),
  build: (setup, options) =>
    qTraining(setup, options, (group, total) => {
      const { networks, updates } = qNetwork(group, options, total);
      const loss = qmixLoss({ ...networks, mixer: vdnMixer(), gamma: options.gamma, double: options.double });
      return { loss, ...updates, values: networks.critic, squaredError: true, team: {} };
    }),
};

/** Options of {@link qmix}. */
export interface QmixOptions extends VdnOptions {
  /** The width of the layer that mixes the agents' values. */
  readonly mixerWidth?: number;
}

export const QMIX: Recipe<QmixOptions> = {
  ...VDN,
  name: 'qmix',
  description: "Q-learning for a team, whose value is a learned mix of its agents' values",
  readsState: true,
  settings: { ...VDN.settings, mixerWidth: [32, count] },
  build(setup, options) {
    const { gamma, double, mixerWidth: width } = options;
    const world = worldOf(setup);
    return qTraining(setup, options, (group, total) => {
      const rng = group.rng.split('mixer');
      const vision = group.vision('mixer', 0, world);
      const mixer = group.own('mixer', qmixMixer({ agents: group.count, stateSize: vision.size, width, rng }));
      const online = seeing(mixer, { vision }, ([values, state]: Tensors[]) => [values, vision.apply(state)]);
      const target = group.own('mixerTarget', targetNetwork(online));
      const { networks, updates } = qNetwork(group, options, total, { mixer: { online, target } });
      const loss = qmixLoss({ ...networks, mixer: online, targetMixer: target, gamma, double });
      return { loss, ...updates, values: networks.critic, squaredError: true, team: { stateOf: world.of } };
    });
  },
};

/** Multi-agent PPO: `ppo` with a central critic. Each group has its own policy. Yu et al. 2022. */
export function mappo(options: MappoOptions = {}): Algorithm {
  return configure(MAPPO, options);
}

/** Independent PPO: each agent's critic sees only its own observation. de Witt et al. 2020. */
export function ippo(options: MappoOptions = {}): Algorithm {
  return configure(IPPO, options);
}

/**
 * Multi-agent DDPG, for bounded continuous actions. Each group has its own policy, critic, buffer and annealed noise.
 * Lowe et al. 2017.
 */
export function maddpg(options: MaddpgOptions = {}): Algorithm {
  return configure(MADDPG, options);
}

/** Value decomposition, for one team with discrete actions. It learns from the team's mean reward. Sunehag et al. 2018. */
export function vdn(options: VdnOptions = {}): Algorithm {
  return configure(VDN, options);
}

/** QMIX, for one team with discrete actions. It learns from the team's mean reward. Rashid et al. 2018. */
export function qmix(options: QmixOptions = {}): Algorithm {
  return configure(QMIX, options);
}
