import * as tf from '@tensorflow/tfjs-core';
import { ppoLoss, sacLoss, totalLoss } from '@rl/objectives';
import type { Loss, LossResult, OnPolicyLossOptions, SacLossOptions } from '@rl/objectives';
import { withGradients } from '@rl/runtime';
import { treeFrom } from '@rl/tensor/internal';
import type { Case, Outputs } from './case.js';
import { givenDraws, runCompiled, type Named } from './compiled.js';
import { LossParts, makeMlp, type LossOptions, type NetworkMaker } from './loss-parts.js';

/** A loss, and the case's names for those of its terms that are not simply `loss` and the term's name. */
type Mapping = (parts: LossParts, options: LossOptions) => [Loss<never>, Record<string, string>];

const OFF_POLICY = { critic: 'lossQvalue', temperature: 'lossAlpha' };
const ON_POLICY = { actor: 'lossObjective' };
/** The cases have these as `[B]`; the packages give every per-step scalar a last axis of 1. */
const ROW_KEYS = ['actionLogProb', 'priorityWeight'];

const soft = (
  parts: LossParts,
  { gamma, lossFunction, targetEntropy }: LossOptions,
): Omit<SacLossOptions, 'targetCritics'> => ({
  actor: parts.actor(),
  critics: parts.members('qvalue'),
  temperature: parts.temperature(),
  targetEntropy: targetEntropy === 'auto' ? undefined : targetEntropy,
  gamma,
  distance: lossFunction,
});

const onPolicy = (parts: LossParts, o: LossOptions): OnPolicyLossOptions => ({
  actor: parts.actor(),
  critic: parts.network('value'),
  criticWeight: o.criticCoeff ?? 1,
  entropyWeight: o.entropyBonus ? o.entropyCoeff : undefined,
  normalizeAdvantage: o.normalizeAdvantage,
  clipValue: o.clipValue ?? undefined,
  distance: o.lossCriticType ?? o.lossFunction,
});

const MAPPINGS: Record<string, Mapping> = {
  sac: (p, o) => [sacLoss({ ...soft(p, o), targetCritics: p.members('target.qvalue') }), OFF_POLICY],
  ppoClip: (p, o) => [ppoLoss({ ...onPolicy(p, o), clipEpsilon: o.clipEpsilon }), ON_POLICY],
};

/** A case's loss as a function of its inputs, with its variables by key and its terms' names. */
export function lossOf(
  testCase: Case<LossOptions>,
  make: NetworkMaker,
): {
  compute: (inputs: Named) => LossResult;
  variables: Record<string, tf.Variable>;
  names: Record<string, string>;
} {
  const mapping = MAPPINGS[testCase.options.loss];
  if (!mapping) throw new Error(`There is no loss ${testCase.options.loss}.`);
  const parts = new LossParts(testCase, make);
  const [loss, names] = mapping(parts, testCase.options);
  const compute = (inputs: Named): LossResult => {
    const leaves = Object.entries(inputs).map(
      ([key, x]) => [key.split('.'), ROW_KEYS.includes(key) ? tf.expandDims(x, -1) : x] as const,
    );
    return loss(treeFrom(leaves) as never, givenDraws(inputs));
  };
  return { compute, variables: parts.variables, names };
}

export function runLoss(testCase: Case<LossOptions>): Outputs {
  const { compute, variables, names } = lossOf(testCase, makeMlp);
  return runCompiled(testCase, (inputs) => {
    const { result, gradients } = withGradients(() => compute(inputs), totalLoss, Object.values(variables));
    const { losses, metrics, tdError } = result;
    const terms = Object.entries(losses).map(([term, x]) => [
      names[term] ?? `loss${term[0].toUpperCase()}${term.slice(1)}`,
      x,
    ]);
    const grads = Object.entries(variables).map(([key, { name }]) => [`grad.${key}`, gradients[name] ?? undefined]);
    const renamed = Object.entries(metrics).map(([metric, x]) => [names[`metrics.${metric}`] ?? metric, x]);
    return { ...Object.fromEntries([...terms, ...grads, ...renamed]), tdError: tdError && tf.squeeze(tdError, [-1]) };
  });
}
