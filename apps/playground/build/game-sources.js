import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GAMES } from '@rl/games';
import { oneFile } from './one-file.js';

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

function suite() {
  const folder = inRepository('packages/games/src');
  const paths = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
    .map((name) => join(folder, name));
  return GAMES.map(({ id, description }) => {
    const path = paths.find((candidate) => readFileSync(candidate, 'utf8').includes(`id: '${id}'`));
    return { id, description, source: oneFile(path) };
  });
}

/** The games that the editor shows in full, from the repository's own source. `src/built.d.ts` has their type. */
export function gameSources() {
  return {
    first: oneFile(inRepository('apps/cli/template/game.ts'), { helpers: 'The rules and the picture' }),
    ticTacToe: oneFile(inRepository('packages/envs/src/games/tic-tac-toe.ts'), { name: 'ticTacToe' }),
    connectFour: oneFile(inRepository('packages/envs/src/games/connect-four.ts'), { name: 'connectFour' }),
    suite: suite(),
  };
}
