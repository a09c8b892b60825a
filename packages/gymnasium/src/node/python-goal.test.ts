import { expect, test } from '@jest/globals';
import { gymnasiumEnv } from '../node.js';
import { describeWithGymnasium } from '../testing/python.js';

const goalOf = (goal: string) => gymnasiumEnv('rl_test_envs:Line-v0', { kwargs: { goal } }).goal;
const places = (...indices: number[]) => indices.map((index) => Int32Array.of(index));

describeWithGymnasium('a goal environment', () => {
  test('is asked for rewards and endings in its own terms, also after it was closed', () => {
    const goal = goalOf('plain');
    expect(goal).toMatchObject({ achieved: 'achieved_goal', desired: 'desired_goal' });
    expect([goal.reward(...places(0, 2)), goal.terminated(...places(0, 2))]).toEqual([13, false]);
    goal.close();
    expect([goal.reward(...places(3, 3)), goal.terminated(...places(3, 3))]).toEqual([44, true]);
    goal.close();
  });

  test('has no goal without compute_reward, and one that needs the info is told so', () => {
    expect(goalOf('none')).toBeUndefined();
    const goal = goalOf('info');
    expect(() => goal.reward(...places(0, 0))).toThrow("looks up 'distance'");
    goal.close();
  });
});
