import { execFileSync } from 'node:child_process';
import { beforeAll, expect, jest, test } from '@jest/globals';
import { loadProgram } from '@rl/compiler';
import { useRuntime } from '@rl/runtime';
import { gamePlayer, LEVELS } from '@rl/search';
import { assertAllClose, composite, ndarray, Rng, unbounded, zeros } from '@rl/tensor';
import { describeIf } from '../../../../testing/runtimes.js';
import { exportJs, exportOnnx, exportSafetensors } from '../index.js';
import { lineRules, rememberingPolicy, searchPolicy, VIEW } from '../testing/game-policies.js';
import { HAS_READERS, NO_READERS, readOutside } from '../testing/outside-readers.js';
import { evaluateModule, masked } from '../testing/policies.js';
import { typeErrors } from '../testing/type-errors.js';

let ofTwo, ofThree, remembering;
beforeAll(async () => {
  await useRuntime('tfjs-cpu');
  ofTwo = searchPolicy(2);
  ofThree = searchPolicy(3);
  remembering = rememberingPolicy();
});

const RULES = lineRules(2, false);
const load = (policy) => evaluateModule(exportJs(policy).module, 'createPlayer');
const inLibrary = (policy, rules, options = {}) =>
  gamePlayer({ game: { rules: { ...rules, observation: VIEW } }, policy, runtime: 'wasm', ...options });

/** The moves of two games in which one player takes every seat. Its source is also run in another process. */
function playGames(rules, player) {
  return [0, 1].map(() => {
    const state = rules.reset();
    const moves = [];
    player.reset();
    for (let seat = 0, result = 'next'; result === 'next'; seat = (seat + 1) % rules.players) {
      moves.push(player.move(state, seat));
      result = rules.step(state, moves.at(-1), seat, { integer: () => 1 });
    }
    return moves;
  });
}

test('in a bare process, the exported players make the moves of gamePlayer', () => {
  const levels = LEVELS.map((level) => ({ level, seed: 3 }));
  const budgets = [0, 40].map((simulations) => ({ simulations, seed: 4 }));
  const cases = [
    { policy: ofTwo, game: [2, false], options: [...levels, ...budgets] },
    { policy: ofThree, game: [3, true], options: [...levels.slice(0, -1), ...budgets] },
    { policy: remembering, game: [2, false], options: levels },
  ];
  const script = cases.map(({ policy, game, options }) => {
    const url = `data:text/javascript;base64,${btoa(exportJs(policy).module)}`;
    return `{
      const { createPlayer } = await import('${url}');
      const rules = (${lineRules})(${game});
      console.log(JSON.stringify(${JSON.stringify(options)}.map((own) => (${playGames})(rules, createPlayer(rules, own)))));
    }`;
  });
  const flags = ['--input-type=module', '--disallow-code-generation-from-strings', '--no-expose-wasm'];
  const printed = execFileSync(process.execPath, flags, { input: script.join('\n'), encoding: 'utf8' });
  const expected = cases.map(({ policy, game, options }) =>
    options.map((own) => {
      using player = inLibrary(policy, lineRules(...game), own);
      return playGames(lineRules(...game), player);
    }),
  );
  expect(
    printed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(expected);
  for (const games of expected) expect(new Set(games.map(String)).size).toBeGreaterThan(3);
});

const POSITIONS = Array.from({ length: 20 }, (_, i) => {
  const rng = new Rng(i);
  return { state: { cells: Array.from({ length: 16 }, () => Math.max(rng.integer(7) - 4, -1)) }, player: i % 3 };
});
const ROWS = POSITIONS.map(({ state, player }) => {
  const { board } = lineRules(3, false).observe(state, player, { board: [] });
  const actionMask = ndarray([state.cells.map((owner) => owner < 0)], { dtype: 'bool' });
  const view = { board: { ...ndarray(board, { dtype: 'int32' }), shape: [1, 4, 4] } };
  return { observation: { view, actionMask }, isFirst: zeros([1, 1], 'bool') };
});
const TOLERANCE = { rtol: 1e-5, atol: 1e-5 };

function compiledOutputs() {
  using loaded = loadProgram(ofThree.program, { runtime: 'wasm' });
  return ROWS.map((row) => loaded.run(row));
}

test('with no simulations, a player has the priors, the values and the move of the network', () => {
  const { module } = exportJs(ofThree);
  const { analyze } = evaluateModule(module, 'createPlayer')(lineRules(3, false), { simulations: 0 });
  const { act } = evaluateModule(module)();
  compiledOutputs().forEach(({ action, logits, values }, i) => {
    const { state, player } = POSITIONS[i];
    const found = analyze(state, player);
    expect([found.move, act(ROWS[i].observation)]).toEqual([action.data[0], action.data[0]]);
    assertAllClose([...found.policy], [...logits.data].map(Math.exp), TOLERANCE);
    assertAllClose(
      [0, 1, 2].map((after) => found.values[(player + after) % 3]),
      [...values.data],
      TOLERANCE,
    );
  });
  expect(module.match(/^ {2}applyLayer\(/gm)).toHaveLength(5);
});

describeIf(HAS_READERS, NO_READERS, 'outside JavaScript', () => {
  test('the ONNX model has the logits and the values too, and the safetensors file every weight', () => {
    const [model, weights] = readOutside([
      { format: 'onnx', file: exportOnnx(ofThree), rows: ROWS },
      { format: 'safetensors', file: exportSafetensors(ofThree) },
    ]);
    for (const name of ['action', 'logits', 'values']) {
      const wanted = compiledOutputs().flatMap((output) => [...output[name].data]);
      assertAllClose([...model.outputs[name].data].map(Math.exp), wanted.map(Math.exp), TOLERANCE);
    }
    expect(Object.keys(weights.outputs)).toHaveLength(5);
  });
});

test('a policy without search has a memory for each seat, and never looks ahead', () => {
  const step = jest.fn();
  const moves = (isAlone) => {
    const { move } = load(remembering)({ ...RULES, step }, { seed: 0 });
    const states = POSITIONS.map(({ state }) => ({ cells: state.cells.map((owner) => Math.min(owner, 1)) }));
    return states.map((state) => (isAlone || move(RULES.reset(), 1), move(state, 0)));
  };
  expect(moves(false)).toEqual(moves(true));
  expect(step).not.toHaveBeenCalled();
});

test('a player takes the definition of a game too, and without a seed draws differently each time', () => {
  const createPlayer = load(ofTwo);
  const games = (options) =>
    String(playGames(RULES, createPlayer({ rules: RULES }, { level: 'beginner', ...options })));
  expect(games({ seed: 1 })).toBe(games({ seed: 1 }));
  expect(new Set([games({}), games({}), games({})]).size).toBeGreaterThan(1);
});

test('rules that are not those of the training are refused', () => {
  const ofOtherView = { rules: { ...RULES, observation: composite({ board: unbounded({ shape: [16] }) }) } };
  for (const policy of [ofTwo, remembering]) {
    for (const create of [load(policy), (rules) => inLibrary(policy, rules)]) {
      expect(() => create({ ...RULES, moves: 9 })).toThrow(
        'the rules have moves: 9, but the policy was trained with 16.',
      );
      expect(() => create(lineRules(3, false))).toThrow(
        'the rules have players: 3, but the policy was trained with 2.',
      );
    }
    // A player that searches meets the view as it warms up, and any other at its first move.
    const withShortView = () => load(policy)({ ...RULES, observe: () => ({ board: [0] }) }).move(RULES.reset(), 0);
    expect(withShortView).toThrow('observation.view.board needs 16 values, but it has 1.');
    const { move } = load(policy)(RULES);
    expect(() => move({ cells: Array(16).fill(0) }, 1)).toThrow('move: player 1 has no legal move.');
    expect(() => gamePlayer({ game: ofOtherView, policy })).toThrow('shows view.board [16], but the policy was');
  }
  expect(() => load(ofTwo)()).toThrow('createPlayer: the rules lack the function observe.');
  expect(() => load(ofTwo)({ ...RULES, step: undefined })).toThrow('the rules lack the function step.');
  expect(() => load(ofTwo)(RULES, { levels: 'easy' })).toThrow('Did you mean "level"?');
  expect(() => inLibrary(masked(), RULES)).toThrow('the policy was not trained on a game');
});

test('a policy that was trained without search refuses to search', () => {
  for (const create of [load(remembering), (...given) => inLibrary(remembering, ...given)]) {
    expect(() => create(RULES, { simulations: 5 })).toThrow(/trained without search.*Leave out simulations/);
    expect(() => create(RULES, { milliseconds: 5 })).toThrow('Leave out milliseconds.');
    expect(() => create(RULES).analyze(RULES.reset(), 0)).toThrow('analyze: this policy was trained without search');
  }
});

test("only a game's module has a player, which is small, imports nothing and can lie in a page", () => {
  const { module } = exportJs(ofTwo);
  expect(module).not.toMatch(/<\/script|<!--|[^\n -~]|\b(import|require|process|eval|WebAssembly)\b/);
  expect(module.length).toBeLessThan(75_000);
  expect(Object.values(exportJs(masked())).join()).not.toMatch(/player|layer/i);
});

test('the declarations give the types of the state and the options', () => {
  const usage = `const rules = {
      moves: 3,
      observation: 'any',
      reset: () => ({ sticks: 13 }),
      observe: (state: { sticks: number }, player: 0 | 1, out: Int32Array) => state.sticks,
      step: (state: { sticks: number }, move: number) => 'next' as const,
    };
    const move: number = createPlayer(rules, { level: 'easy', milliseconds: 50 }).move({ sticks: 3 }, 0);
    createPlayer({ rules }).analyze({ sticks: 3 }, 0).values[0].toFixed();
    createPlayer({ moves: 3, reset: () => ({ sticks: 13 }), observe: ({ sticks }) => sticks, step: () => 'next' });
    createPlayer(rules).move({ sticks: '3' }, 0);
    createPlayer(rules, { level: 'best' });`;
  expect(typeErrors(exportJs(ofTwo).declarations, usage, 'createPlayer')).toEqual([
    expect.stringContaining("'string' is not assignable"),
    expect.stringContaining(`'"best"' is not assignable`),
  ]);
});
