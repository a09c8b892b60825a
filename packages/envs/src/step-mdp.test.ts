import { expect, test } from '@jest/globals';
import { assertEqual, ndarray, TensorDict } from '@rl/tensor';
import { stepMdp, type StepMdpOptions } from './index.js';

const [old, fresh] = [ndarray([0]), ndarray([1])];
const transition = new TensorDict(
  { observation: old, action: old, other: old, next: { observation: fresh, reward: fresh, done: fresh } },
  [1],
);

test.each<[StepMdpOptions, Record<string, typeof old>]>([
  [{}, { observation: fresh, other: old, done: fresh }],
  [{ keepOther: false }, { observation: fresh, done: fresh }],
  [{ excludeReward: false }, { observation: fresh, other: old, reward: fresh, done: fresh }],
  [{ excludeDone: true }, { observation: fresh, other: old }],
  [
    { excludeAction: false, keepOther: false },
    { observation: fresh, action: old, done: fresh },
  ],
])('promotes next with the options %j', (options, expected) => {
  assertEqual(stepMdp(transition, options), new TensorDict(expected, [1]));
});

test('merges nested records, shares arrays and changes nothing', () => {
  const nested = new TensorDict(
    { agents: { action: old, memory: old }, team: { action: old }, next: { agents: { view: fresh, reward: fresh } } },
    [1],
  );
  const before = nested.clone();
  const actionKeys = ['agents', 'team'].map((group) => [group, 'action']);
  const result = stepMdp(nested, { actionKeys, rewardKeys: [['agents', 'reward']] });
  assertEqual(result.fields, { agents: { memory: old, view: fresh } });
  expect(result.get(['agents', 'view'])).toBe(fresh);
  assertEqual(nested, before);
});

test('refuses joined keys, unknown options and a record without next', () => {
  expect(() => stepMdp(transition, { actionKeys: ['agents.action'] } as never)).toThrow('a list of paths');
  expect(() => stepMdp(transition, { keepOthers: true } as never)).toThrow('Did you mean "keepOther"?');
  expect(() => stepMdp(transition.exclude('next'))).toThrow('a record under "next"');
});
