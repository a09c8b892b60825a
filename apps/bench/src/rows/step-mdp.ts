import { stepMdp } from '@rl/envs';
import { TensorDict, zeros, type Fields } from '@rl/tensor';
import type { TimedRow } from '../row.js';

const FLAGS = 5;

function rowFor(flags: readonly boolean[]): TimedRow {
  const [excludeAction, excludeDone, excludeReward, keepOther, nested] = flags;
  const theirs = {
    exclude_action: excludeAction,
    exclude_done: excludeDone,
    exclude_reward: excludeReward,
    keep_other: keepOther,
    nested,
  };
  const leaves = (...keys: string[]): Fields => {
    const fields = Object.fromEntries(keys.map((key) => [key, zeros([])]));
    return nested ? { agent: fields } : fields;
  };
  const [actionKeys, rewardKeys, doneKeys] = ['action', 'reward', 'done'].map((key) => [
    nested ? ['agent', key] : [key],
  ]);
  const options = { excludeAction, excludeDone, excludeReward, keepOther, actionKeys, rewardKeys, doneKeys };
  return {
    name: `test_step_mdp_speed[${flags.map((flag) => (flag ? 'True' : 'False')).join('-')}]`,
    group: 'stepMdp',
    rivals: [{ peer: 'torchrl', workload: 'step_mdp', options: theirs }],
    prepare() {
      const step = new TensorDict<Fields>(
        { ...leaves('action', 'done', 'obs', 'other'), next: leaves('action', 'reward', 'done', 'obs') },
        [],
      );
      return { run: () => stepMdp(step, options) };
    },
  };
}

export const STEP_MDP_ROWS = Array.from({ length: 2 ** FLAGS }, (_, bits) =>
  rowFor([...bits.toString(2).padStart(FLAGS, '0')].map((bit) => bit === '0')),
);
