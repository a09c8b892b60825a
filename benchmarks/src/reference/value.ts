import { gae, rewardToGo, td0, td1, tdLambda, vtrace } from '@rl/objectives';
import type { Case, Outputs } from './case.js';
import { runCompiled } from './compiled.js';

interface Options {
  readonly estimator: string;
  readonly timeDim: number;
  readonly gamma: number | null;
  readonly lambda: number;
  readonly rhoThresh: number;
  readonly cThresh: number;
}

export function runValue(testCase: Case<Options>): Outputs {
  const { estimator, timeDim, gamma, lambda, rhoThresh, cThresh } = testCase.options;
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
      case 'tdLambda':
        return tdLambda(steps, { ...common, lambda });
      case 'td0':
        return td0(steps, common);
      case 'td1':
        return td1(steps, common);
      case 'vtrace':
        return vtrace(
          { ...steps, logProb: inputs.logPi, actionLogProb: inputs.logMu },
          { ...common, maxRho: rhoThresh, maxTrace: cThresh },
        );
      case 'rewardToGo':
        return { rewardToGo: rewardToGo(steps, common) };
      default:
        throw new Error(`There is no estimator ${estimator}.`);
    }
  });
}
