import { describe, expect, test } from '@jest/globals';
import { randomPolicy, recordReplay } from '@rl/collectors';
import * as envs from '@rl/envs';
import { GAMES } from '@rl/games';
import * as trainers from '@rl/trainers';
import { transformSync } from 'esbuild';
import { declarations } from '../../build/declarations.js';
import { gameSources } from '../../build/game-sources.js';
import { languageService } from '../editor/language-service.js';
import { trainingCode } from '../run/snippets.js';
import { IMPORTABLE } from '../sandbox/limits.js';
import { listStarters } from './starters.js';

const STARTERS = listStarters(gameSources());
const TYPES = languageService(declarations(IMPORTABLE));
const ORIGINALS = new Map([
  ...GAMES.map(({ id, definition }) => [id, definition]),
  ...envs.BUILT_IN_ENVS.map(({ id }) => [id, envs.builtInEnv(id)]),
]);

/** The default export of a source that may import only `@rl/envs`. */
function load(source) {
  const module = { exports: {} };
  const { code } = transformSync(source, { loader: 'ts', format: 'cjs' });
  new Function('module', 'require', code)(module, (name) => ({ '@rl/envs': envs })[name]);
  return module.exports.default;
}

/** The pictures, observations and rewards of an episode of random play, or of its start. */
async function randomEpisode(env) {
  const replay = await recordReplay({ env, policy: randomPolicy(env.action), rng: new envs.Rng(0), maxSteps: 8 });
  expect(replay.steps[0].problem).toBeUndefined();
  return JSON.stringify(replay);
}

test('every game of the suite is a starting point', () => {
  expect(STARTERS.map(({ id }) => id)).toEqual(expect.arrayContaining(GAMES.map(({ id }) => id)));
});

test('plain JavaScript is marked only where it is wrong, and TypeScript is strict', () => {
  const marked = (source) => TYPES.errors(source).map(({ from, to }) => source.slice(from, to));
  const source = 'const state = { cells: [] }; const add = (cell) => state.cells.push(1); export default ad(1);';
  expect(marked(source)).toEqual(['ad']);
  expect(marked(`${source} type Cell = number;`)).toEqual(['cell', '1', 'ad']);
});

describe.each(STARTERS)('$id', ({ id, source, methods }) => {
  const env = load(source);

  test('has no type error, and passes the checks', async () => {
    expect([TYPES.errors(source), (await envs.checkEnv(env)).errors]).toEqual([[], []]);
  });

  if (ORIGINALS.has(id)) {
    test('plays and draws as the original does', async () => {
      expect(await randomEpisode(env)).toBe(await randomEpisode(ORIGINALS.get(id)));
    });
  }

  test('the code that is shown asks for the run that is made', async () => {
    const AsyncFunction = (async () => {}).constructor;
    for (const { title, algorithm, ...settings } of methods) {
      const { name = 'ppo', options } = algorithm ?? {};
      const body = trainingCode({ algorithm, ...settings, seed: 3 }).replace(/^import .*$/gm, '');
      const plan = (request) => (request.algorithm ? trainers.planRun(request) : request);
      const shown = await new AsyncFunction('env', name, 'train', `${body} return agent;`)(env, trainers[name], plan);
      const made = {
        env,
        ...settings,
        seed: 3,
        ...(algorithm && { algorithm: trainers.algorithmNamed(name, options) }),
      };
      expect(shown).toEqual(plan(made));
    }
  });
});
