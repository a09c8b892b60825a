import { expect, test } from '@jest/globals';
import { SOURCE_LIMIT } from '../limits.js';
import { compileGame } from './compile.js';
import { problemFrom } from './problem.js';

const PACKAGES = new Map([['@rl/envs', { url: 'blob:envs', exports: ['defineEnv', 'Rng'] }]]);

function problemWith(source: string) {
  try {
    compileGame(source, PACKAGES);
  } catch (error) {
    return problemFrom(error);
  }
  throw new Error('It compiled.');
}

test('types go, imports are redirected, and every line keeps its number', () => {
  const source = [
    "import { defineEnv, type Env, StepResult } from 'rl/envs';",
    "import type { Spec } from 'elsewhere';",
    'interface State {',
    '  last?: StepResult;',
    '}',
    'enum Turn { Left, Right }',
    "export { Rng } from '@rl/envs';",
    'export default defineEnv<Spec>(await Turn.Right as Env);',
  ];
  const lines = compileGame(source.join('\n'), PACKAGES).split('\n');
  expect(lines[0]).toMatch(/^import { defineEnv,\s*} from "blob:envs";$/);
  expect(lines.slice(6)).toEqual([
    'export { Rng } from "blob:envs";',
    'export default defineEnv(await Turn.Right );',
    '//# sourceURL=game.ts',
  ]);
});

test.each([
  ['const a = 1;\n\nconst b = [1, 2;', 3, /^Syntax error: Unexpected token.*[^)]\.$/],
  ['type A = 1;\nlet a;\nlet a;', 3, /^Syntax error: Identifier 'a' has already been declared\.$/],
  ["\nimport './style.css';", 2, /^Cannot import "\.\/style\.css"\. .* may import @rl\/envs\.$/],
  ["export * from 'constructor';", 1, /^Cannot import "constructor"/],
  ["import {\n  Rng,\n  defineEnvs,\n} from '@rl/envs';\ndefineEnvs(Rng);", 3, /has no export "defineEnvs"/],
  ["import envs from '@rl/envs';\nenvs();", 1, /has no export "default"/],
])('%j is refused at line %d', (source, line, message) => {
  expect(problemWith(source)).toEqual({ line, message: expect.stringMatching(message) });
});

test('a source past the limit is refused unread', () => {
  expect(problemWith('('.repeat(SOURCE_LIMIT + 1)).message).toMatch(/has 200,001 characters, and the limit is 200,000/);
});
