import { vdnMixer, type Actor, type Categorical } from '@rl/nn';
import * as objectives from '@rl/objectives';
import type {
  KlPenalty,
  Loss,
  OnPolicyLossOptions,
  SacLossOptions,
  SoftLossOptions,
  Td3LossOptions,
  TdOptions,
} from '@rl/objectives';
import type { LossOptions, LossParts } from './loss-parts.js';

/** A case's loss. */
export interface Mapped {
  readonly loss: Loss<never>;
  /** The case's name of a term that is not `loss` and the term's own name, and of a metric that is not its own. */
  readonly names: Readonly<Record<string, string>>;
  readonly penalty?: KlPenalty;
}

const OFF_POLICY = { critic: 'lossQvalue', temperature: 'lossAlpha', penalty: 'lossCql', multiplier: 'lossAlphaPrime' };
const ON_POLICY = { actor: 'lossObjective' };

const td = ({ options }: LossParts): TdOptions => ({ gamma: options.gamma, distance: options.lossFunction });

const soft = (p: LossParts): SoftLossOptions => ({
  ...td(p),
  actor: p.actor(),
  critics: p.members('qvalue'),
  temperature: p.temperature(),
  targetEntropy: p.options.targetEntropy === 'auto' ? undefined : p.options.targetEntropy,
});

const sac = (p: LossParts): SacLossOptions => ({ ...soft(p), targetCritics: p.members('target.qvalue') });

const td3 = (p: LossParts): Td3LossOptions => ({
  ...td(p),
  actor: p.deterministicActor('actor'),
  targetActor: p.deterministicActor('target.actor'),
  critics: p.members('qvalue'),
  targetCritics: p.members('target.qvalue'),
  targetNoise: p.options.policyNoise,
  targetNoiseClip: p.options.noiseClip,
  bounds: p.bounds,
});

function critic(p: LossParts): Pick<objectives.DqnLossOptions, 'critic' | 'targetCritic'> {
  const online = p.network('qvalue');
  return { critic: online, targetCritic: p.options.delayValue === false ? online : p.network('target.qvalue') };
}

const onPolicy = (p: LossParts, o: LossOptions): OnPolicyLossOptions => ({
  actor: p.actor(),
  critic: p.network('value'),
  criticWeight: o.criticCoeff,
  entropyWeight: o.entropyBonus ? o.entropyCoeff : undefined,
  normalizeAdvantage: o.normalizeAdvantage,
  clipValue: o.clipValue ?? undefined,
  distance: o.lossCriticType ?? o.lossFunction,
});

/** By the cases' names of the losses. */
export const MAPPINGS: Record<string, (parts: LossParts, options: LossOptions) => Mapped> = {
  dqn: (p, o) => ({
    loss: objectives.dqnLoss({ ...td(p), ...critic(p), double: o.doubleDqn }),
    names: { critic: 'loss' },
  }),
  distributionalDqn(p, { gamma, vMin, vMax, numAtoms }) {
    const support = { min: vMin, max: vMax, atoms: numAtoms };
    return { loss: objectives.c51Loss({ ...critic(p), support, gamma }), names: { critic: 'loss' } };
  },
  discreteCql: (p) => ({ loss: objectives.discreteCqlLoss({ ...td(p), ...critic(p) }), names: OFF_POLICY }),
  qmix(p, o) {
    const mixers =
      o.mixer === 'vdn' ? { mixer: vdnMixer() } : { mixer: p.mixer('mixer'), targetMixer: p.mixer('target.mixer') };
    return { loss: objectives.qmixLoss({ ...td(p), ...critic(p), ...mixers }), names: { critic: 'loss' } };
  },
  ddpg(p, o) {
    const actor = p.deterministicActor('actor');
    const targetActor = o.delayActor ? p.deterministicActor('target.actor') : actor;
    return {
      loss: objectives.ddpgLoss({ ...td(p), ...critic(p), actor, targetActor }),
      names: { critic: 'lossValue' },
    };
  },
  td3: (p) => ({ loss: objectives.td3Loss(td3(p)), names: OFF_POLICY }),
  td3bc: (p, o) => ({
    loss: objectives.td3BcLoss({ ...td3(p), valueWeight: o.alpha }),
    names: { ...OFF_POLICY, cloningError: 'bcLoss' },
  }),
  iql(p, { expectile, temperature }) {
    const critics = {
      critics: p.members('qvalue'),
      targetCritics: p.members('target.qvalue'),
      value: p.network('value'),
    };
    const loss = objectives.iqlLoss({
      ...td(p),
      ...critics,
      actor: p.actor(),
      expectile,
      inverseTemperature: temperature,
    });
    return { loss, names: OFF_POLICY };
  },
  sac: (p) => ({ loss: objectives.sacLoss(sac(p)), names: OFF_POLICY }),
  crossQ: (p) => ({ loss: objectives.crossqLoss(soft(p)), names: OFF_POLICY }),
  redq: (p, o) => ({ loss: objectives.redqLoss({ ...sac(p), subsetSize: o.subSampleLen }), names: OFF_POLICY }),
  discreteSac(p, o) {
    const options = sac(p) as SacLossOptions & { actor: Actor<Categorical> };
    const targetEntropyShare = o.targetEntropy === 'auto' ? o.targetEntropyWeight : undefined;
    return { loss: objectives.discreteSacLoss({ ...options, targetEntropyShare }), names: OFF_POLICY };
  },
  cql: (p, o) => ({
    loss: objectives.cqlLoss({
      ...sac(p),
      bounds: p.bounds,
      samples: o.numRandom,
      penaltyWeight: o.minQWeight,
      penaltyTemperature: o.temperature,
      backup: o.maxQBackup ? 'max' : o.deterministicBackup ? 'sampled' : 'soft',
      lagrange: o.withLagrange ? { multiplier: p.multiplier(), targetGap: o.lagrangeThresh } : undefined,
      cloning: o.behaviorCloning,
    }),
    names: OFF_POLICY,
  }),
  reinforce: (p, o) => ({ loss: objectives.reinforceLoss(onPolicy(p, o)), names: { critic: 'lossValue' } }),
  a2c: (p, o) => ({ loss: objectives.a2cLoss(onPolicy(p, o)), names: ON_POLICY }),
  ppoClip: (p, o) => ({
    loss: objectives.ppoLoss({ ...onPolicy(p, o), clipEpsilon: o.clipEpsilon }),
    names: ON_POLICY,
  }),
  ppoKl(p, o) {
    const penalty = objectives.klPenalty({
      initial: o.beta,
      target: o.dtarg,
      increase: o.increment,
      decrease: o.decrement,
    });
    return { loss: objectives.ppoKlLoss({ ...onPolicy(p, o), penalty }), names: ON_POLICY, penalty };
  },
};
