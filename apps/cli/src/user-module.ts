import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { throwSite } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';

/** What a user's module may import without installing it. Subpaths come first, since an alias matches a prefix. */
const PROVIDED = [
  '@rl/tensor/node',
  '@rl/tensor/internal',
  '@rl/tensor',
  '@rl/envs',
  '@rl/mujoco/node',
  '@rl/mujoco',
  '@rl/gymnasium',
  '@rl/scattering',
];

const NEEDS_A_PAGE =
  /^(window|document|self|navigator|localStorage|requestAnimationFrame|Image|Audio\w*|HTML\w+) is not defined|^Unknown file extension/;

function whyNotLoaded(cause: unknown): string {
  const message = messageOf(cause).split('\nRequire stack')[0];
  if (!NEEDS_A_PAGE.test(message)) return message;
  const site = (cause as Error).name === 'ReferenceError' ? throwSite(cause) : undefined;
  return (
    `${message}${site === undefined ? '' : ` at ${site}`}. An environment runs in Node, without a page or a bundler. ` +
    "Move the game's rules into a module that imports no page code, styles or images."
  );
}

/** The exports of a TypeScript or JavaScript file. Its imports follow `paths` in the nearest tsconfig.json. */
export async function importUserModule(path: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import('jiti');
  const { resolve: locate } = createRequire(import.meta.url);
  const alias = Object.fromEntries(PROVIDED.map((name) => [name, locate(name)]));
  const options = { alias, fsCache: false, interopDefault: false };
  let loader;
  let unread = '';
  try {
    loader = createJiti(import.meta.url, { ...options, tsconfigPaths: dirname(path) });
  } catch (error) {
    // Most modules need nothing from that file, which may extend one that is not installed on this machine.
    loader = createJiti(import.meta.url, options);
    unread = ` (Its tsconfig.json was passed over: ${messageOf(error)})`;
  }
  try {
    return await loader.import(path);
  } catch (cause) {
    throw new UsageError(`Cannot load ${path}: ${whyNotLoaded(cause)}${unread}`, { cause });
  }
}
