// A user's project in an empty folder, which follows docs/installing.md.
import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { ROOT } from './workspace.mjs';

const PAGE = 'docs/installing.md';
const TIMEOUT_MS = 600_000;

/** The code blocks of the page, by the heading above them. */
export const SECTIONS = new Map(
  readFileSync(join(ROOT, PAGE), 'utf8')
    .split(/^## /m)
    .map((section) => [section.split('\n')[0], [...section.matchAll(/^```(\w+)\n(.*?)^```$/gms)]])
    .filter(([, blocks]) => blocks.length > 0)
    .map(([heading, blocks]) => [heading, blocks.map(([, language, code]) => ({ language, code }))]),
);

/** Without what `pnpm run` and CI add, through which a project could find the checkout's packages and settings. */
function userEnvironment() {
  const kept = Object.entries(process.env).filter(([name]) => !/^(npm_|pnpm_|NODE_PATH$|INIT_CWD$)/.test(name));
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.endsWith(join('node_modules', '.bin')));
  return { ...Object.fromEntries(kept), PATH: path.join(delimiter), RL: resolve(ROOT) };
}

export class Project {
  /** The headings whose blocks some project has run. */
  static followed = new Set();

  constructor(folder) {
    this.folder = folder;
    this.env = { ...userEnvironment(), RL_DATA_DIR: `${folder}-data` };
    mkdirSync(folder);
  }

  write(file, text) {
    writeFileSync(join(this.folder, file), text);
  }

  read(file) {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  /** Runs shell commands, and returns their standard output. If one fails, the error has all that they printed. */
  run(commands) {
    const options = { cwd: this.folder, env: this.env, encoding: 'utf8', timeout: TIMEOUT_MS };
    const { status, stdout, stderr, error } = spawnSync('bash', ['-e', '-c', commands], options);
    if (status !== 0) throw new Error(`This failed:\n${commands}\n${stdout}${stderr}`, { cause: error });
    return stdout;
  }

  /** Runs a section's shell blocks, and saves each script under the name in its first line. Returns their outputs. */
  follow(heading) {
    if (!SECTIONS.has(heading)) throw new Error(`${PAGE} has no commands under "${heading}".`);
    Project.followed.add(heading);
    const outputs = [];
    for (const { language, code } of SECTIONS.get(heading)) {
      if (language === 'sh') outputs.push(this.run(code));
      else this.write(/^\/\/ (\S+)/.exec(code)[1], code);
    }
    return outputs;
  }

  /** Runs the installed command with `--json`, and returns its result. */
  rl(words) {
    return JSON.parse(this.run(`node_modules/.bin/rl ${words} --json`).trim().split('\n').at(-1));
  }

  /** Starts the installed command, and gives the address that it serves to `use`. It is stopped after that. */
  async whileServing(words, use) {
    const options = { cwd: this.folder, env: this.env, stdio: ['ignore', 'ignore', 'pipe'], timeout: TIMEOUT_MS };
    const child = spawn('node_modules/.bin/rl', words.split(' '), options);
    try {
      const address = await new Promise((resolve, reject) => {
        let printed = '';
        child.stderr.on('data', (text) => {
          const found = /http:\S+(?=\s)/.exec((printed += text));
          if (found) resolve(found[0]);
        });
        child.on('error', reject).on('close', () => reject(new Error(`rl ${words} served nothing:\n${printed}`)));
      });
      return await use(address);
    } finally {
      child.kill();
    }
  }
}
