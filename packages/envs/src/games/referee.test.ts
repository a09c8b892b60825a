import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { OVER, Referee } from './referee.js';

/** Makes one move with these rules. */
function played(rules, player, state = {}) {
  const referee = new Referee({ moves: 1, ...rules }, undefined);
  const next = referee.play(state, 0, player, new Rng(0));
  const outcomes = Array.from(referee.rewards, (_, seat) => referee.outcome(state, seat));
  return { next, rewards: [...referee.rewards], outcomes };
}

test.each([
  [1, 0, 'win', [1], [1]],
  [1, 0, 'loss', [-1], [-1]],
  [2, 1, 'win', [-1, 1], [-1, 1]],
  [2, 0, 'draw', [0, 0], [0, 0]],
  [3, 1, 'win', [-0.5, 1, -0.5], [-1, 1, -1]],
  [3, 2, 'loss', [0.5, 0.5, -1], [1, 1, -1]],
  [4, 0, 'win', [1, -1 / 3, -1 / 3, -1 / 3], [1, -1, -1, -1]],
  [4, 3, 'draw', [0, 0, 0, 0], [0, 0, 0, 0]],
])('of %d players, player %d has a %s, which pays %j', (players, player, result, rewards, outcomes) => {
  expect(played({ players, step: () => result }, player)).toEqual({ next: OVER, rewards, outcomes });
});

test.each([
  [[2], [7], [5]],
  [
    [1, 4],
    [6, 6],
    [3, -3],
  ],
  [
    [0, 0, 0],
    [6, 2, -2],
    [6, 0, -6],
  ],
  [
    [1, 2, 3, 4],
    [4, 2, 3, 10],
    [1, -3, -3, 5],
  ],
  [
    [1, 7, 10, 5],
    [2, 8, 11, 6],
    [0, 0, 0, 0],
  ],
])('scores that go from %j to %j pay %j', (before, after, rewards) => {
  const step = (state) => ((state.scores = after), 'again');
  const rules = { players: before.length, step, score: ({ scores }, player) => scores[player] };
  expect(played(rules, 0, { scores: before })).toMatchObject({ next: 0, rewards });
});

test.each([
  [
    [3, 5],
    [-1, 1],
  ],
  [
    [9, 10, 0],
    [-1, 1, -1],
  ],
  [
    [4, 1, 4, 2],
    [0, -1, 0, -1],
  ],
])('the final scores %j give the outcomes %j', (scores, outcomes) => {
  const rules = { players: scores.length, step: () => 'end', score: (_, player) => scores[player] };
  expect(played(rules, 0)).toMatchObject({ next: OVER, outcomes });
});

test.each([
  [1, 'next', [0]],
  [3, 'next', [1, 2, 0]],
  [3, { result: 'again' }, [0, 1, 2]],
  [4, { result: 'next', player: 2 }, [2, 2, 2, 2]],
])('with %d players, %j passes the turn to %j', (players, result, following) => {
  expect(following.map((_, player) => played({ players, step: () => result }, player).next)).toEqual(following);
});
