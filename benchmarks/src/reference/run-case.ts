import * as tf from '@tensorflow/tfjs-core';
import { messageOf } from '@rl/tensor/internal';
import { parseCase, type Case, type Outputs } from './case.js';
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

/** The line that a runner prints for a case, given a way to read its file. */
export function answerCase(name: string, read: () => string): string {
  try {
    const outputs = Object.entries(runCase(parseCase(read()))).map(([key, { shape, data }]) => [
      key,
      { shape, data: [...data] },
    ]);
    return JSON.stringify({ name, outputs: Object.fromEntries(outputs) });
  } catch (error) {
    return JSON.stringify({ name, error: messageOf(error) });
  }
}
