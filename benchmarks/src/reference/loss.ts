import * as tf from '@tensorflow/tfjs-core';
import { totalLoss, type LossResult } from '@rl/objectives';
import { withGradients } from '@rl/runtime';
import { treeFrom } from '@rl/tensor/internal';
import type { Case, Outputs } from './case.js';
import { givenDraws, runCompiled, type Named } from './compiled.js';
import { MAPPINGS, type Mapped } from './loss-mappings.js';
import { LossParts, makeMlp, type LossOptions, type NetworkMaker } from './loss-parts.js';

/** The cases have these as `[B]`; the packages give every per-step scalar a last axis of 1. */
const ROW_KEYS = ['actionLogProb', 'priorityWeight'];
const BATCH_KEYS: Record<string, string> = {
  oldLogits: 'oldPolicy.logits',
  oldLoc: 'oldPolicy.loc',
  oldScale: 'oldPolicy.scale',
};

/** A case's loss as a function of its inputs, with its variables under the case's keys. */
export function lossOf(
  testCase: Case<LossOptions>,
  make: NetworkMaker,
): Mapped & { compute: (inputs: Named) => LossResult; variables: Record<string, tf.Variable> } {
  const mapping = MAPPINGS[testCase.options.loss];
  if (!mapping) throw new Error(`There is no loss ${testCase.options.loss}.`);
  const parts = new LossParts(testCase, make);
  const mapped = mapping(parts, testCase.options);
  const compute = (inputs: Named): LossResult => {
    const leaves = Object.entries(inputs).map(([key, x]) => {
      return [(BATCH_KEYS[key] ?? key).split('.'), ROW_KEYS.includes(key) ? tf.expandDims(x, -1) : x] as const;
    });
    return mapped.loss(treeFrom(leaves) as never, givenDraws(inputs));
  };
  return { ...mapped, compute, variables: parts.variables };
}

export function runLoss(testCase: Case<LossOptions>): Outputs {
  const { compute, variables, names, penalty } = lossOf(testCase, makeMlp);
  return runCompiled(testCase, (inputs) => {
    const { result, gradients } = withGradients(() => compute(inputs), totalLoss, Object.values(variables));
    const { losses, metrics, tdError } = result;
    penalty?.update(result);
    const entries = [
      ...Object.entries(losses).map(([term, x]) => [names[term] ?? `loss${term[0].toUpperCase()}${term.slice(1)}`, x]),
      ...Object.entries(metrics).map(([metric, x]) => [names[metric] ?? metric, x]),
      ...Object.entries(variables).map(([key, { name }]) => [`grad.${key}`, gradients[name] ?? undefined]),
    ];
    return {
      ...Object.fromEntries(entries),
      tdError: tdError && tf.squeeze(tdError, [-1]),
      nextBeta: penalty?.variables.beta,
    };
  });
}
