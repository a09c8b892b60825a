import { describe, expect, test } from '@jest/globals';
import { batchEnv, binary, builtInEnv, categorical, checkEnv, composite, defineGame, Rng } from '../index.js';
import { timeFeature, transformEnv } from '../index.js';

/** Each move is the result that it leads to, and a player sees its own seat. */
const RESULTS = ['next', 'again', 'win', 'loss', 'draw'];
const rules = {
  observation: categorical(2),
  moves: 5,
  reset: () => ({}),
  observe: (_, player) => player,
  step: (_, move) => RESULTS[move],
};
const game = (changes = {}) => defineGame({ ...rules, ...changes });
const saying = (...results) => ({ move: () => RESULTS.indexOf(results.shift() ?? 'next') });

/** An instance whose agent has this seat, and whose opponent from now on makes these moves. */
function seated(seat, replies) {
  const opponent = saying();
  const env = game().createAgainst(opponent, new Rng(0));
  while (env.reset().view.data[0] !== seat);
  Object.assign(opponent, saying(...replies));
  return env;
}

test.each([
  ['win', [], 1, true],
  ['loss', [], -1, true],
  ['draw', [], 0, true],
  ['again', ['win'], 0, false],
  ['next', ['win'], -1, true],
  ['next', ['again', 'again', 'loss'], 1, true],
  ['next', ['draw'], 0, true],
  ['next', ['next', 'win'], 0, false],
])('after %s and the replies %j the agent has earned %d', (own, replies, reward, terminated) => {
  for (const seat of [0, 1]) {
    const result = seated(seat, replies).step(RESULTS.indexOf(own));
    expect(result).toMatchObject({ reward, terminated });
    expect([...result.observation.view.data, ...result.observation.actionMask.data]).toEqual([
      seat,
      ...RESULTS.map(() => +!terminated),
    ]);
  }
});

test('seats alternate, the opponent sees its own, and a game without a turn for the agent is dealt again', () => {
  const [log, replies] = [[], saying('win', 'next')];
  const opponent = { begin: () => log.push('begin'), move: ({ view }) => (log.push(view.data[0]), replies.move()) };
  const env = game().createAgainst(opponent, new Rng(0));
  const seats = [0, 1, 2, 3].map(() => env.reset().view.data[0]);
  expect(['0101', '1010']).toContain(seats.join(''));
  expect(log.toSorted()).toEqual([0, 0, 0, 'begin', 'begin', 'begin', 'begin', 'begin']);
});

test("an opponent's state is saved with the game, which no other kind of opponent takes", () => {
  const counting = (count) => ({
    ...saying(),
    count,
    saveState: () => ({ count }),
    restoreState(saved) {
      this.count = saved.count;
    },
  });
  const [saved, other] = [game().createAgainst(counting(7), new Rng(0)).saveState(), counting(0)];
  game().createAgainst(other, new Rng(1)).restoreState(saved);
  expect(other.count).toBe(7);
  expect(() => game().create(new Rng(0)).restoreState(saved)).toThrow('an opponent without state');
});

test.each([
  [{ isLegal: () => false }, 'has no legal move, but the game is not over'],
  [{ isLegal: () => 1 }, 'isLegal returned 1; it must return true or false'],
  [{ step: () => ({ reward: 1 }) }, 'step returned a record; it must return one of next, again, draw, win, loss'],
  [{ step: () => 'win' }, 'games in a row ended before player 1 had a turn'],
  [
    { step: (_, move, player) => (player === 0 ? 'again' : 'next'), maxSteps: 2 },
    'player 1 had no turn in 10000 moves',
  ],
  [{ step: () => 'end' }, 'step returned "end", but the game has no score; give it one'],
  [{ step: () => 'win', score: () => 0 }, 'in a game with a score it must return one of next, again, end'],
  [{ step: () => 'next', score: () => NaN }, 'score returned NaN; it must return a finite number'],
  [{ step: () => ({ result: 'next', player: 2 }) }, 'a player from 0 to 1'],
  [{ step: () => ({ result: 'again', player: 0 }) }, 'step returned again with the player 0'],
  [{ reset: async () => ({}) }, 'reset returned a promise'],
  [{ observe: () => [1, 2] }, 'observation.view is a list of 2'],
])('checkEnv names the fault of game %#', async (changes, message) => {
  expect((await checkEnv(game(changes), { steps: 20 })).errors).toEqual([expect.stringContaining(message)]);
});

test.each([
  [() => game({ moves: 0 }), 'defineGame: moves must be a whole number'],
  [() => game({ action: categorical(2) }), 'Unknown option "action"'],
  [() => game({ players: 5 }), 'players must be a whole number, at least 1 and at most 4'],
  [() => game({ score: 3 }), 'score must be a function'],
  [() => game({ moveNames: ['a'] }), 'moveNames has 1 names, but moves is 5'],
  [() => game({ moveNames: [...'abcdA'] }), 'moveNames cannot have "A"'],
  [() => game({ moveNames: [...'abcd', 'e '] }), 'moveNames cannot have "e "'],
  [() => game({ players: 3 }).createAgainst([saying()], new Rng(0)), 'or a list of 2, but the list has 1'],
  [() => game({ isLegal: [] }), 'isLegal must be a function'],
  [() => game({ observation: composite({ actionMask: binary() }) }), 'makes its actionMask from isLegal'],
  [() => game().createAgainst(() => 0, new Rng(0)), 'an object with the method move'],
  [() => transformEnv(game(), [timeFeature()]), 'only one player of a game'],
])('refuses bad input %#', (make, message) => {
  expect(make).toThrow(message);
});

describe('TicTacToe-v0', () => {
  const ticTacToe = builtInEnv('TicTacToe-v0');

  test('has the known numbers of wins, draws and losses after an opening in the centre', () => {
    const counts = { 1: 0, 0: 0, '-1': 0 };
    // Every game is replayed from its list of choices, which both players count through like an odometer.
    const choices = [4];
    let ply = 0;
    const move = ({ actionMask: { data } }) => {
      let cell = -1;
      for (let left = (choices[ply++] ??= 0); left >= 0;) left -= data[++cell];
      return cell;
    };
    const env = ticTacToe.createAgainst({ move, begin: () => (ply = 0) }, new Rng(0));
    do {
      let result = { observation: env.reset() };
      const sign = ply === 0 ? 1 : -1;
      while (!result.terminated) result = env.step(move(result.observation));
      counts[sign * result.reward]++;
      while (choices.length > 1 && ++choices[choices.length - 1] === 10 - choices.length) choices.pop();
    } while (choices.length > 1);
    expect(counts).toEqual({ 1: 15_648, 0: 4608, '-1': 5616 });
  });

  test('shows a player its own marks first, and refuses a cell that is taken', () => {
    const envs = batchEnv(
      {
        ...ticTacToe,
        create: (rng) => ticTacToe.createAgainst({ move: ({ actionMask }) => actionMask.data.indexOf(1) }, rng),
      },
      { size: 1, rng: new Rng(0) },
    );
    const centre = { shape: [1], dtype: 'int32', data: Int32Array.of(4) };
    const { view, actionMask } = envs.step(centre).observation;
    expect([view.data[4], view.data[9], view.data[0], actionMask.data[4]]).toEqual([1, 1, 0, 0]);
    expect(() => envs.step(centre)).toThrow('the policy chose the move 4, which its actionMask does not allow');
  });
});

test('the rules may be an instance of a class', () => {
  class Rules {
    #last = 1;
    observation = categorical(2);
    get moves() {
      return 1;
    }
    reset() {
      return {};
    }
    observe() {
      return this.#last;
    }
    step() {
      return 'win';
    }
  }
  const env = defineGame(Object.assign(new Rules(), { players: 1 })).create(new Rng(0));
  expect([...env.reset().view.data]).toEqual([1]);
  expect(env.step(0)).toMatchObject({ reward: 1, terminated: true });
});
