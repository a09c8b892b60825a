import fs from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '@rl/tensor';
import { lstatIfPresent, withGivenPath } from '@rl/tensor/internal/node';
import { report, type JsonFlag } from '../output.js';
import { shellWord } from '../shell.js';

const PACKAGE = new URL('../..', import.meta.url);
const TEMPLATE = fileURLToPath(new URL('template', PACKAGE));
const COMMAND = 'npm start';
/** What that command writes. */
const BUILT = ['bot.js', 'bot.d.ts', 'page.js'];
const ADVICE = 'Name a new folder, as in "rl init another-game".';

/** The packages are not on npm, so the project links to the ones that are running, however they were installed. */
function manifest(folder: string): string {
  const link = (url: URL): string => `file:${relative(folder, fileURLToPath(url)).replaceAll(sep, '/')}`;
  const content = {
    private: true,
    type: 'module',
    scripts: { start: 'node train.mjs', build: 'esbuild main.ts --bundle --outfile=page.js --log-level=warning' },
    devDependencies: {
      '@rl/cli': link(PACKAGE),
      '@rl/envs': link(new URL('..', import.meta.resolve('@rl/envs'))),
      esbuild: '^0.28.2',
    },
  };
  return `${JSON.stringify(content, null, 2)}\n`;
}

/** Each file's name, and its text in a folder. npm would leave the dotfiles out of a package, so they are given here. */
function projectFiles(): Record<string, (folder: string) => string> {
  const copies = fs.readdirSync(TEMPLATE).map((name) => [name, () => fs.readFileSync(join(TEMPLATE, name), 'utf8')]);
  return {
    ...Object.fromEntries(copies),
    'package.json': manifest,
    '.gitignore': () => 'node_modules/\nruns/\npage.js\n',
    '.npmrc': () => "# The packages named @rl/... on npm are not rl's.\n@rl:registry=not-on-npm\n",
  };
}

/** npm would take a linked package inside the project for a part of it, and try to install its dependencies. */
function holdsInstallation(directory: string): boolean {
  return fs.existsSync(directory) && fileURLToPath(PACKAGE).startsWith(join(fs.realpathSync(directory), sep));
}

/** `rl init`: writes a project that trains a bot for a small game. If one of its files exists, it writes none. */
export function initCommand(directory: string, flags: JsonFlag): void {
  if (directory === '') throw new UsageError(`The folder's name is empty. ${ADVICE}`);
  const files = projectFiles();
  const names = Object.keys(files);
  withGivenPath(`write in ${directory}`, ADVICE, () => {
    const where = resolve(directory);
    if (holdsInstallation(directory)) throw new UsageError(`${where} holds rl itself. ${ADVICE}`);
    const taken = [...names, ...BUILT].filter((name) => lstatIfPresent(join(directory, name)));
    if (taken.length > 0) {
      throw new UsageError(`${where} already holds ${taken.join(', ')}, and rl init overwrites nothing. ${ADVICE}`);
    }
    fs.mkdirSync(directory, { recursive: true });
    // npm follows the links from the folder's real place.
    const folder = fs.realpathSync(directory);
    for (const name of names) fs.writeFileSync(join(folder, name), files[name](folder), { flag: 'wx' });
  });

  const place = directory.startsWith('-') ? `./${directory}` : directory;
  const commands = resolve(directory) === resolve() ? [COMMAND] : [`cd ${shellWord(place)}`, COMMAND];
  report(flags, { directory: resolve(directory), files: names, commands }, () =>
    [
      `Wrote a small game and its page in ${resolve(directory)}. README.md there explains each file.`,
      '\nNext, train its bot and build the page:\n',
      ...commands.map((command) => `  ${command}`),
    ].join('\n'),
  );
}
