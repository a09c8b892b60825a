import * as tf from '@tensorflow/tfjs-core';
import type { Case, Outputs } from './case.js';
import { runDistribution } from './distribution.js';
import { runEnv } from './env.js';
import { runLoss } from './loss.js';
import { runNStep } from './nstep.js';
import { runOptimizer } from './optimizer.js';
import { runPriority } from './priority.js';
import { runStepMdp } from './step-mdp.js';
import { runValue } from './value.js';

const RUNNERS: Record<string, (testCase: Case<never>) => Outputs> = {
  distribution: runDistribution,
  env: runEnv,
  loss: runLoss,
  nstep: runNStep,
  optimizer: runOptimizer,
  priority: runPriority,
  stepMdp: runStepMdp,
  value: runValue,
};

/** Answers a case on the current runtime. */
export function runCase(testCase: Case): Outputs {
  if (!Object.hasOwn(RUNNERS, testCase.kind)) throw new Error(`There is no runner for the kind ${testCase.kind}.`);
  let outputs!: Outputs;
  try {
    tf.tidy(() => void (outputs = RUNNERS[testCase.kind](testCase as Case<never>)));
    return outputs;
  } finally {
    tf.disposeVariables();
  }
}
