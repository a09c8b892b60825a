import { describe, expect, test } from '@jest/globals';
import { builtInEnv, defineGame } from '@rl/envs';
import { gamePlayer } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { binary, bounded, categorical, composite } from '@rl/tensor';
import { MoveNames } from './moves.js';
import { typist } from './person.js';
import { pictureFor } from './position.js';
import { Sitting } from './sitting.js';

/** What a person sees who types these lines against a bot that makes its first legal move. */
async function transcript(game, lines, { inputs, ...terms } = {}) {
  const referee = refereeFor(game);
  const names = new MoveNames(game.rules);
  const move = (state, player) => [...Array(referee.moves).keys()].find((i) => referee.allows(state, i, player));
  const bot = { move, reset() {} };
  const picture = pictureFor(game.rules, referee, names, inputs);
  const typed = [...lines];
  let text = '';
  const terminal = {
    say: (line) => void (text += `${line}\n`),
    ask: async (prompt) => ((text += `${prompt}${typed[0] ?? ''}\n`), typed.shift()),
  };
  const usual = { referee, names, bot, adviser: bot, seed: 0 };
  await new Sitting({ ...usual, ...terms }, typist(terminal, names, picture), new AbortController().signal).run();
  return text;
}

const ticTacToe = builtInEnv('TicTacToe-v0');
const changed = ({ rules }, changes) => defineGame({ ...rules, ...changes });

/** The players take turns to add their move and a roll of a die to their scores, twice each. */
const rolling = (players, changes = {}) =>
  defineGame({
    players,
    observation: categorical(100),
    moves: 2,
    reset: () => ({ scores: Array(players).fill(0), turns: 0 }),
    observe: ({ scores }, player) => scores[player],
    score: ({ scores }, player) => scores[player],
    step(state, move, player, rng) {
      state.scores[player] += 20 * move + rng.integer(6);
      return ++state.turns === 2 * players ? 'end' : 'next';
    },
    ...changes,
  });

describe('a game against the bot', () => {
  test('is played to its result, and the next one from the other seat', async () => {
    const text = await transcript(ticTacToe, ['7', '8', '9', '5', 'hint', 'new', '9', '8', 'quit', '4']);
    expect(text).toMatch(/You move first\.[^]*Your move \(1-9\): 7\nThe bot plays 1\.[^]*Your move \(2-6, 8, 9\): 8/);
    expect(text).toMatch(/You win!\n(Type new, undo or quit: \w+\nThe game is over\.\n){2}/);
    expect(text).toMatch(/You move second\.\nThe bot plays 1\.[^]*You lose to the bot\.\n.*quit\n$/);
  });

  test('asks again after a mistake, with its cause', async () => {
    const text = await transcript(ticTacToe, ['undo', '', '0', '\x1b[2J', ' ０５\t', '5', ' Hint ']);
    const causes = ['no move to take back', 'Nothing was typed', '"0" is not a move', '"\\?\\[2J" is not a move'];
    expect(text).toMatch(new RegExp([...causes, 'plays 1', '5 is not legal', 'would play 2\\.\n'].join('[^]*')));
  });

  test('gives hints from the search, and says when the result is certain', async () => {
    const adviser = gamePlayer({ game: ticTacToe, simulations: 20 });
    const text = await transcript(ticTacToe, ['hint', '7', '8', 'hint'], { adviser, searches: true });
    expect(text).toMatch(/It puts your chances at \d+%,[^]*The bot would play 9\. With best play, you win\./);
  });

  test('has the same dice again after an undo, and others in a new game', async () => {
    const text = await transcript(rolling(3), ['1', '1', 'undo', 'undo', '1', '1', 'new', '1', '1'], { seat: 0 });
    const results = text.match(/Final score: you 4\d, the second player \d+, the third player \d+\.\nYou win!/g);
    expect(results).toHaveLength(3);
    expect(results[1]).toBe(results[0]);
    expect(results[2]).not.toBe(results[0]);
  });

  test('for one player is followed by the bot on the same deal', async () => {
    const [, own, bots] = /You scored (\d+)\..*\nThe bot scored (\d+)\./.exec(await transcript(rolling(1), ['1', '0']));
    expect(own - bots).toBe(20);
  });

  test('ends unfinished at maxSteps', async () => {
    const text = await transcript(changed(ticTacToe, { maxSteps: 1 }), ['5']);
    expect(text).toMatch(/left unfinished\.\nType new/);
  });

  test("keeps the bot's moves and scores from the person if the game has secrets", async () => {
    expect(await transcript(rolling(2), ['1'])).toMatch(/The bot plays 0\.[^]*Score: you 2\d, the bot \d\./);
    const text = await transcript(rolling(2), ['1'], { hasSecrets: true });
    expect(text).toContain('The bot has moved.');
    expect(text).not.toMatch(/plays|Score/);
  });

  test("does not show the bot's view after a roll, if observe goes by the turn in the state", async () => {
    const game = rolling(2, { observe: ({ turns }) => [11, 77][turns % 2] });
    const text = await transcript(game, ['1'], { hasSecrets: true });
    expect(text.match(/You see: \d+/g)).toEqual(['You see: 11', 'You see: 11']);
  });

  test('leaves a bot with memory none of the moves that were taken back', async () => {
    let seen = [];
    const bot = { reset: () => (seen = []), move: ({ marks }) => seen.push(marks[0]) - 1 };
    await transcript(ticTacToe, ['9', '8', 'undo', 'undo', '5', '6'], { bot, hasMemory: true });
    expect(seen).toEqual([0b10000, 0b110000]);
  });
});

describe('the position', () => {
  const plain = { describe: undefined, moveNames: undefined };
  const board = (more) => ({ 'observation.view': { as: 'board', codes: [[0, 1, 2]], ...more } });

  test('has the numbers of the moves in the free cells', async () => {
    const text = await transcript(changed(ticTacToe, plain), ['4']);
    expect(text).toContain('  O 1 2     X is plane 0, O is plane 1\n  3 X 5\n  6 7 8\n');
  });

  test('has them under the columns', async () => {
    const text = await transcript(changed(builtInEnv('ConnectFour-v0'), plain), ['3'], { inputs: board() });
    expect(text).toMatch(/X is code 1, O is code 2\n( {2}[. ]{13}\n){4} {2}O \. \. X \. \. \.\n {2}0 1 2 3 4 5 6\n/);
  });

  test('has none on a board whose moves are directions, and other arrays as numbers', async () => {
    const game = rolling(1, {
      observation: composite({
        tiles: bounded({ shape: [2, 2], low: 0, high: 99 }),
        flags: binary({ shape: [3] }),
      }),
      observe: ({ turns }) => ({ tiles: [16, turns, turns, 0.25], flags: [1, 0, 1] }),
    });
    const text = await transcript(game, []);
    expect(text).toContain('  tiles:\n    16    0\n     0 0.25\n  flags: 1 0 1\n  Score: you 0.\n');
  });

  test("cannot control the terminal through the game's text", async () => {
    const texts = { describe: () => '\x1b[31mred\x1b[0m\r\n\x1b]0;title\x07two\x07\x9b', moveNames: ['a\x1b[2J', 'b'] };
    const text = await transcript(rolling(2, texts), ['b']);
    expect(text).toMatch(/ {2}red\n {2}two\?[^]*The bot plays a\?\[2J\./);
    expect(text.replaceAll('\n', '')).not.toMatch(/\p{C}/u);
  });
});

test.each([
  ['  ROLL ', { move: 0 }],
  ['ro', { move: 0 }],
  ['go   Left', { move: 3 }],
  ['quit', { move: 2 }],
  ['a10', { move: 4 }],
  ['a1', { mistake: '"a1" is not a move of this game.' }],
  ['r', { mistake: '"r" could be any of roll, Raise.' }],
  ['\ufeffUndo\r', { request: 'undo' }],
])('the line %j means %j', (line, meaning) => {
  const names = new MoveNames({ moves: 5, moveNames: ['roll', 'Raise', 'quit', 'go left', 'a10'] });
  expect(names.read(line)).toEqual(meaning);
});
