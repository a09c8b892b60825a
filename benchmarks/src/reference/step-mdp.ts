import { stepMdp } from '@rl/envs';
import { TensorDict, type Path } from '@rl/tensor';
import type { Case, Outputs } from './case.js';

type StepMdpCaseOptions = Record<'keepOther' | 'excludeReward' | 'excludeDone' | 'excludeAction', boolean> &
  Record<'actionKeys' | 'rewardKeys' | 'doneKeys', string[]>;

const toPaths = (keys: string[]): Path[] => keys.map((key) => key.split('.'));

/** Runs a case of the kind `stepMdp`. */
export function runStepMdp(testCase: Case): Outputs {
  const { options, inputs } = testCase as Case<StepMdpCaseOptions>;
  return stepMdp(TensorDict.unflatten(inputs, []), {
    ...options,
    actionKeys: toPaths(options.actionKeys),
    rewardKeys: toPaths(options.rewardKeys),
    doneKeys: toPaths(options.doneKeys),
  }).flatten();
}
