import { expect, test } from '@jest/globals';
import { sandbox } from './testing/sandbox.js';

const { write, rl } = sandbox();

/** Checks a game of guessing a coin, with some of its rules replaced. */
function check(name: string, rules: string) {
  write(
    name,
    `import { categorical, defineGame } from '@rl/envs';
    let guesses = 0;
    export default defineGame({
      players: 1,
      observation: categorical(2),
      moves: 2,
      reset: (rng) => ({ coin: rng.integer(2) }),
      observe: ({ coin }) => coin,
      step: ({ coin }, guess) => (guess === coin ? 'win' : 'loss'),
      ${rules}
    });`,
  );
  return rl(`check-env ${name}`);
}

test.each([
  ['open.mjs', '', 0, /Search: possible[^]*is ready/],
  ['secret.mjs', 'observe: () => 0', 0, /Search: not possible\. The game hides .*state\.coin.*ppo[^]*is ready/],
  ['copy.mjs', 'copy: () => ({ coin: 0 })', 0, /Search: not possible\. See the warning\.\nWarning: .*cannot be copied/],
  ['outside.mjs', "step: () => (++guesses % 2 ? 'win' : 'loss')", 2, /Error: step depends on something outside/],
])('rl check-env %s says whether the game can be searched', (name, rules, status, text) => {
  expect(check(name, rules)).toMatchObject({ status, stdout: expect.stringMatching(text) });
});
