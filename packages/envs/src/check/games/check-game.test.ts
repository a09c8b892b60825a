/* eslint-disable no-restricted-properties -- Math.random is one of the faults. */
import { expect, test } from '@jest/globals';
import { checkEnv } from '../../index.js';
import { rowRules, seenBy, smallGame, zeros } from '../../testing/board-games.js';
import { checkGame } from './check-game.js';

const rules = rowRules({ height: 3, width: 4, length: 3, falls: true });
type State = ReturnType<typeof rules.reset>;
type Changes = Record<string, unknown>;

const game = (changes: Changes) => smallGame(12, { ...rules, ...changes });

/** The rules, on a position that the state only leads to. */
const through = <S>(reset: () => S, open: (state: S) => State): Changes => ({
  reset,
  observe: (state: S, player: number) => rules.observe(open(state), player),
  isLegal: (state: S, move: number) => rules.isLegal(open(state), move),
  step: (state: S, move: number, player: number) => rules.step(open(state), move, player),
});

/** Hands a new variable from outside the state to some changes of the rules. */
const outside =
  <T>(make: () => T, changes: (value: T) => Changes) =>
  () =>
    changes(make());
const counter = () => ({ count: 0 });

/** Now and then the mover loses. */
const risky = (isUnlucky: () => boolean): Changes => ({
  step: (state: State, move: number, player: number) => (isUnlucky() ? 'loss' : rules.step(state, move, player)),
});

class Private {
  #position = rules.reset();
  open(): State {
    return this.#position;
  }
  clone(): Private {
    const clone = new Private();
    clone.#position = { ...this.#position, board: this.#position.board.slice() };
    return clone;
  }
}
const withPrivateField = through(
  () => new Private(),
  (state) => state.open(),
);

const BROKEN: [string, () => Changes, RegExp][] = [
  [
    'a board of the module',
    outside(rules.reset, (position) =>
      through(
        () => (Object.assign(position, rules.reset()), {}),
        () => position,
      ),
    ),
    /^step changes something outside its state, which observe reads/,
  ],
  [
    'a board that reset clears and hands out again',
    outside(rules.reset, ({ board }) => ({ reset: () => ({ board: board.fill(0), stones: 0 }) })),
    /^step changes .* every game the same state\.board/,
  ],
  [
    'a shallow copy of a constant start',
    outside(rules.reset, (start) => ({ reset: () => ({ ...start }) })),
    /^step changes .* every game the same state\.board/,
  ],
  [
    'one state for all games',
    outside(rules.reset, (state) => ({ reset: () => Object.assign(state, rules.reset()) })),
    /every game the same object/,
  ],
  [
    'a counter that is never reset',
    outside(counter, (moves) => risky(() => ++moves.count % 13 === 0)),
    /^step depends on something outside its state/,
  ],
  [
    'a counter that reset clears',
    outside(counter, (moves) => ({
      ...risky(() => ++moves.count === 6),
      reset: () => ((moves.count = 0), rules.reset()),
    })),
    /^step changes something outside its state, which it also reads/,
  ],
  [
    'a start that depends on earlier games',
    outside(counter, (games) => ({ reset: () => ({ board: [...zeros(11), games.count++ % 3], stones: 1 }) })),
    /^reset depends on something outside its state.* in state\.board/,
  ],
  [
    'an isLegal that tries the move',
    () => ({
      reset: () => ({ ...rules.reset(), heights: zeros(4) }),
      isLegal: ({ heights }: { heights: number[] }, move: number) => heights[move]++ < 3,
    }),
    /^isLegal changes state\.heights/,
  ],
  [
    'no end',
    () => ({ isLegal: undefined, step: () => 'next' }),
    /^The game never ends: in 50,000 random moves, step did not return 'win'/,
  ],
];

const UNSEARCHABLE: [string, () => Changes, RegExp][] = [
  ['Math.random', () => risky(() => Math.random() < 0.1), /^step depends on Math\.random/],
  ['Date.now', () => risky(() => Date.now() % 7 === 0), /^step depends on Date/],
  ['new Date', () => risky(() => new Date().getSeconds() < 9), /^step depends on Date/],
  [
    'an observe that turns the board round',
    () => ({ observe: ({ board }: State, player: number) => (board.splice(0, 12, ...seenBy(board, player)), board) }),
    /^observe changes state\.board/,
  ],
  [
    'an isLegal that reads what observe left behind',
    outside(rules.reset, (last) => ({
      observe: (state: State, player: number) => (last.board = rules.observe(state, player)),
      isLegal: (_: State, move: number) => last.board[move] === 0,
    })),
    /^observe changes something outside its state, which isLegal reads/,
  ],
  ['a private field', () => withPrivateField, /cannot be copied.*observe fails.*#position.*copy\(state\)/],
  [
    'a closure',
    () =>
      through(
        () => {
          const position = rules.reset();
          return { open: () => position };
        },
        ({ open }) => open(),
      ),
    /cannot be copied.*the function state\.open/,
  ],
  [
    'a WeakMap',
    outside(
      () => new WeakMap<object, State>(),
      (positions) =>
        through(
          () => {
            const key = {};
            positions.set(key, rules.reset());
            return key;
          },
          (key) => positions.get(key)!,
        ),
    ),
    /cannot be copied.*WeakMap/,
  ],
  ['a shallow copy', () => ({ copy: (state: State) => ({ ...state }) }), /from copy shares state\.board/],
  ['a copy that is none', () => ({ copy: (state: State) => state }), /from copy is the original itself/],
  ['a copy that returns nothing', () => ({ copy: () => {} }), /from copy is undefined/],
  [
    'a copy that drops the counter',
    () => ({ copy: ({ board }: State) => ({ board: board.slice(), stones: 0 }) }),
    /from copy differs from the original in state\.stones/,
  ],
  [
    'a save that drops the board',
    () => ({ save: ({ stones }: State) => stones, restore: (stones: number) => ({ ...rules.reset(), stones }) }),
    /from save and restore differs from the original in state\.board/,
  ],
  [
    'no end but maxSteps',
    () => ({ isLegal: undefined, step: () => 'next', maxSteps: 5 }),
    /^The game never ends: .* maxSteps \(5\)/,
  ],
  [
    'games that can get stuck',
    () => ({
      isLegal: undefined,
      step: (state: State, move: number) => ((state.stones += move) >= 4 && state.stones < 6 ? 'win' : 'next'),
    }),
    /^The game does not always end/,
  ],
  ['a throw', () => risky(() => JSON.parse('{')), /^In a game of random moves, step failed/],
];

const HARMLESS: [string, () => Changes][] = [
  ['a counter that nothing reads', outside(counter, (calls) => risky(() => ++calls.count < 0))],
  [
    'a cache and a scratch array',
    outside(
      () => ({ cache: new Map<string, number[]>(), scratch: zeros(12) }),
      ({ cache, scratch }) => ({
        observe(state: State, player: number) {
          const key = `${state.board}:${player}`;
          if (!cache.has(key)) cache.set(key, rules.observe(state, player));
          return Object.assign(scratch, cache.get(key));
        },
      }),
    ),
  ],
  [
    'a shared table, an id and a timestamp in the state',
    outside(
      () => zeros(5),
      (table) => ({ reset: () => ({ ...rules.reset(), table, id: Math.random(), started: new Date() }) }),
    ),
  ],
  [
    'a view that observe keeps in the state',
    () => ({
      observe: (state: State & { view: number[] }, player: number) => (state.view = rules.observe(state, player)),
    }),
  ],
  [
    'an instance of a class with an alias and a cycle',
    () => {
      class Table {
        readonly position = rules.reset();
        readonly board = this.position.board;
        readonly self = this;
      }
      const observe = ({ self }: Table, player: number) => seenBy(self.board, player);
      const open = ({ position }: Table) => position;
      return { ...through(() => new Table(), open), observe };
    },
  ],
  ['a private field with a copy', () => ({ ...withPrivateField, copy: (state: Private) => state.clone() })],
  ['a maxSteps that cuts most games off', () => ({ maxSteps: 3 })],
  ['points until maxSteps', () => ({ isLegal: undefined, step: () => 'next', score: () => 0, maxSteps: 5 })],
  [
    'a long game',
    () => ({ isLegal: undefined, step: (state: State) => (++state.stones === 20_000 ? 'draw' : 'next') }),
  ],
];

test.each(BROKEN)('%s stops any run', (_, changes, message) => {
  for (const forSearch of [false, true]) expect(() => checkGame(game(changes()), { forSearch })).toThrow(message);
});

test.each(UNSEARCHABLE)('%s stops only a run with search', (_, changes, message) => {
  checkGame(game(changes()), { forSearch: false });
  expect(() => checkGame(game(changes()), { forSearch: true })).toThrow(message);
});

test.each(HARMLESS)('%s is no fault', (_, changes) => {
  expect(() => checkGame(game(changes()), { forSearch: true })).not.toThrow();
});

test('Math.random and Date are put back, also after a throw', () => {
  const real = [Math.random, Date];
  expect(() => checkGame(game(risky(() => JSON.parse('{'))), { forSearch: true })).toThrow();
  expect([Math.random, Date]).toEqual(real);
});

test('checkEnv names a fault once, and says whether the game can be searched', async () => {
  const report = (changes: Changes) => checkEnv(game(changes), { steps: 30 });
  const only = (words: string) => [expect.stringContaining(words)];
  expect(await report({})).toMatchObject({ errors: [], warnings: [], searchObstacle: null });
  expect((await report(BROKEN[2][1]())).errors).toEqual(only('the same state.board'));
  expect((await report(risky(() => Math.random() < 0.1))).errors).toEqual(only('step depends on Math.random'));
  expect((await report({ symmetries: [(move: number) => move ^ 1] })).errors).toEqual(only('symmetries[0]'));
  const uncopyable = await report(withPrivateField);
  expect(uncopyable).toMatchObject({ errors: [], warnings: only('cannot be copied') });
  expect(uncopyable.searchObstacle).toBe(uncopyable.warnings[0]);
  const blind = await report({
    observe: ({ board }: State, player: number) => seenBy(board, player).map((v) => v % 2),
  });
  expect(blind).toMatchObject({ errors: [], warnings: [], searchObstacle: expect.stringContaining('hides something') });
});
