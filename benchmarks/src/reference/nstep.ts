import { nStepReturns } from '@rl/buffers';
import { TensorDict } from '@rl/tensor';
import type { Case, Outputs } from './case.js';

/** Runs a case of the kind `nstep`. */
export function runNStep(testCase: Case): Outputs {
  const { options, inputs } = testCase as Case<{ gamma: number; nSteps: number }>;
  const rollout = TensorDict.unflatten(inputs, inputs['next.done'].shape.slice(0, -1));
  const { discount, ...outputs } = nStepReturns(rollout, { gamma: options.gamma, steps: options.nSteps }).flatten();
  return { ...outputs, gamma: discount };
}
