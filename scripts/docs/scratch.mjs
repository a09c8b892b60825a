// A project outside the checkout, in which the built packages and the rl command can be found.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { V8_FLAGS } from '../../testing/v8-flags.mjs';
import { publishedPackages, ROOT } from '../packages/workspace.mjs';

const TIMEOUT_MS = 600_000;

/** The start of a shell command that runs a script. */
export const NODE = ['node', ...V8_FLAGS].join(' ');

export class Scratch {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'rl-docs-')));
  #children = new Set();
  #redis;

  constructor() {
    const modules = join(this.folder, 'node_modules');
    for (const name of ['@rl', '.bin']) mkdirSync(join(modules, name), { recursive: true });
    for (const { name, folder } of publishedPackages()) symlinkSync(folder, join(modules, name));
    symlinkSync(join(ROOT, 'apps/examples/node_modules/@tensorflow'), join(modules, '@tensorflow'));
    const command = `#!/bin/sh\nexec ${NODE} "$CHECKOUT/apps/cli/dist/bin.js" "$@"\n`;
    writeFileSync(join(modules, '.bin/rl'), command, { mode: 0o755 });
    writeFileSync(join(this.folder, 'package.json'), '{ "type": "module" }\n');
    const PATH = [join(modules, '.bin'), process.env.PATH].join(delimiter);
    this.env = { RL_PYTHON: 'python3', ...process.env, PATH, CHECKOUT: ROOT, RL_DATA_DIR: join(this.folder, '.data') };
  }

  /** Makes a page's folder. It starts with the example corridor.ts, which many pages use. */
  folderFor(path) {
    const folder = join(this.folder, path.replace(/\W/g, '-'));
    mkdirSync(folder);
    copyFileSync(join(ROOT, 'apps/examples/corridor.ts'), join(folder, 'corridor.ts'));
    return folder;
  }

  /** Starts a shell command. `ended` gives its standard output, or if it fails an error with all that it printed. */
  start(command, cwd) {
    const options = { cwd, env: this.env, stdio: ['ignore', 'pipe', 'pipe'], timeout: TIMEOUT_MS };
    const child = spawn('bash', ['-c', `exec ${command}`], { ...options, killSignal: 'SIGKILL' });
    this.#children.add(child);
    let [output, all] = ['', ''];
    child.stdout.on('data', (text) => (output += text));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (all += text));
    const ended = once(child, 'close').then(([status, signal]) => {
      this.#children.delete(child);
      if (status !== 0) throw new Error(`${command}\nended with ${status ?? signal}:\n${all.slice(-3000)}`);
      return output;
    });
    ended.catch(() => {}); // A command in the background may fail before anything waits for it.
    return { child, ended };
  }

  /** The text with each Redis address replaced by that of a server on loopback, which starts on first use. */
  async withLocalRedis(text) {
    const address = /rediss?:\/\/[^\s'"]+/g;
    return address.test(text) ? text.replace(address, await (this.#redis ??= this.#startRedis())) : text;
  }

  async #startRedis() {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    const { child, ended } = this.start(`redis-server --bind 127.0.0.1 --port ${port} --save ''`, this.folder);
    const ready = new Promise((resolve) =>
      child.stdout.on('data', (text) => /ready to accept/i.test(text) && resolve()),
    );
    await Promise.race([ready, ended]);
    return `redis://127.0.0.1:${port}`;
  }

  /** Stops whatever still runs. */
  close() {
    for (const child of this.#children) child.kill('SIGKILL');
  }
}
