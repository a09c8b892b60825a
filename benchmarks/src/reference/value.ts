import { gae } from '@rl/objectives';
import type { Case, Outputs } from './case.js';
import { runCompiled } from './compiled.js';

interface Options {
  readonly estimator: string;
  readonly timeDim: number;
  readonly gamma: number | null;
  readonly lambda: number;
}

export function runValue(testCase: Case<Options>): Outputs {
  const { estimator, timeDim, gamma, lambda } = testCase.options;
  return runCompiled(testCase, (inputs) => {
    const steps = {
      reward: inputs['next.reward'],
      done: inputs['next.done'],
      terminated: inputs['next.terminated'],
      value: inputs.stateValue,
      nextValue: inputs['next.stateValue'],
    };
    const common = { gamma: gamma ?? inputs.gamma, timeAxis: timeDim };
    switch (estimator) {
      case 'gae':
        return gae(steps, { ...common, lambda });
      default:
        throw new Error(`There is no estimator ${estimator}.`);
    }
  });
}
