// Follows a page as a reader would: its blocks in order, in one folder.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { manifestIn, ROOT } from '../packages/workspace.mjs';
import { NODE } from './scratch.mjs';
import { withoutTypes } from './types.mjs';

/** Enough to get past the warm-up of every algorithm, and make some updates. Too little to choose how to act. */
const SHORT = { steps: 1100, episodes: 2, actions: 'greedy' };
const PNPM_COMMANDS = ['install', 'changeset', ...Object.keys(manifestIn(ROOT).scripts)];

function shortCommand(command) {
  if (!/^rl (train|sweep)\b/.test(command) || command.includes('--resume')) return command;
  const trials = command.startsWith('rl sweep') ? ' --seeds 1 --samples 2' : '';
  return `${command} --steps ${SHORT.steps} --set episodes=${SHORT.episodes} --set actions=${SHORT.actions}${trials}`;
}

/** A block that promises a return runs whole, and the last line that it prints must reach that. */
const AT_LEAST = /^console\.log\(.*; \/\/ at least (-?[\d.]+)/m;

function shortScript(code) {
  if (AT_LEAST.test(code)) return code;
  const train = `const train = (options) => fullTrain({ ...options, ...${JSON.stringify(SHORT)} });`;
  return code.replace(/^(import \{.*)\btrain\b(.* from '@rl\/trainers';)$/m, `$1train as fullTrain$2 ${train}`);
}

/** The lines of a shell block, or the command with which a file's opening comment ends. */
function commandsOf({ language, code }) {
  if (language !== 'sh') return /^(?:(?:\/\/|#).*\n)*?(?:\/\/|#).*: (rl .*)\n/.exec(code)?.slice(1) ?? [];
  return code.split('\n').map((line) => line.replace(/(^|\s+)#.*/, ''));
}

/** A comment after `console.log` that holds only numbers, lists of them, true or false must be a line of the output. */
function checkOutput(code, output) {
  const dense = (text) => text.replace(/\s/g, '');
  const lines = output.split('\n').map(dense);
  for (const [, said] of code.matchAll(/console\.log\(.*; \/\/ ([-\d.,[\] ]+|true|false)$/gm)) {
    if (!lines.includes(dense(said)))
      throw new Error(`A comment says that it prints ${said}, but it printed:\n${output}`);
  }
  const least = AT_LEAST.exec(code)?.[1];
  const last = lines.findLast(Boolean);
  if (least && !(Number(last) >= Number(least)))
    throw new Error(`It must print at least ${least}, but printed ${last}.`);
}

/** Runs one block's commands. `rl worker` stays in the background until the others have ended. */
class Shell {
  #workers = [];

  constructor(scratch, folder) {
    Object.assign(this, { scratch, folder });
  }

  async run(command) {
    const started = this.scratch.start(await this.scratch.withLocalRedis(command), this.folder);
    if (command.startsWith('rl worker')) return void this.#workers.push(started);
    // Without its worker, a run would wait for ever.
    return Promise.race([started, ...this.#workers].map(({ ended }) => ended));
  }

  async stopWorkers() {
    for (const { child } of this.#workers) child.kill();
    await Promise.all(this.#workers.map(({ ended }) => ended));
  }
}

export class Reader {
  /** For the path of each script that was written, where the manual has it. */
  scripts = new Map();
  counts = { scripts: 0, commands: 0, marked: 0 };
  #help = new Map();

  constructor(scratch) {
    this.scratch = scratch;
  }

  /** Returns the page's faults. With `full`, nothing is shortened. */
  async follow({ path, blocks }, { full }) {
    const place = { folder: this.scratch.folderFor(path) };
    const faults = [];
    for (const block of blocks) {
      try {
        await this.#followBlock({ ...block, path }, place, full);
      } catch (error) {
        faults.push(`${path}:${block.line}: ${error.message}`);
      }
    }
    return faults;
  }

  /** `place` is where the reader is, which a line `cd FOLDER` changes for the later blocks. */
  async #followBlock(block, place, full) {
    const { folder } = place;
    const { language, code, line, notes } = block;
    const isScript = language === 'ts' || language === 'js';
    if (!isScript && !['sh', 'python', 'yaml', 'html', 'text'].includes(language)) {
      throw new Error('Give the block a language: ts, js, sh, python, yaml, html or text.');
    }
    const file = join(folder, block.file ?? `line-${line}.${language}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
    if (isScript && !notes['not compiled']) this.scripts.set(file, block);
    const commands = commandsOf(block);
    const isMarked = notes['not run'] || notes['not compiled'];
    const toRun = isMarked ? [] : commands.filter((command) => command.startsWith('rl '));
    for (const command of commands) if (!toRun.includes(command)) await this.#checkWords(command);
    if (isMarked) this.counts.marked++;
    else if (language === 'html') throw new Error('A page cannot be run here. Mark the block as "not run".');

    // Other blocks import a.ts as a.js.
    const ending = language === 'ts' ? '.js' : '.mjs';
    const shell = new Shell(this.scratch, folder);
    try {
      for (const command of notes.first?.split('\n') ?? []) await shell.run(shortCommand(command));
      if (isScript && !isMarked) await this.#runScript(code, file.replace(/\.[jt]s$/, ending), shell, full);
      if (language === 'python' && !isMarked) await shell.run(`"$RL_PYTHON" '${file}'`);
      for (const command of toRun) {
        const output = await shell.run(full ? command : shortCommand(command));
        if (full && /than random play/.test(output)) throw new Error(`${command} did not learn:\n${output}`);
      }
      this.counts.commands += toRun.length;
      place.folder = join(folder, (!isMarked && /^cd (\S+)$/m.exec(commands.join('\n'))?.[1]) || '.');
    } finally {
      await shell.stopWorkers();
    }
  }

  async #runScript(code, file, shell, full) {
    const whole = withoutTypes(await this.scratch.withLocalRedis(code));
    const script = full ? whole : shortScript(whole);
    writeFileSync(file, script);
    const output = await shell.run(`${NODE} '${file}'`);
    if (script === whole) checkOutput(code, output);
    this.counts.scripts++;
  }

  /** Of a command that is not run, checks that `pnpm` has the script, or that `rl` has the flags. */
  async #checkWords(command) {
    const script = /\bpnpm(?:@\S+)? ([a-z]\S*)/.exec(command)?.[1];
    if (script && !PNPM_COMMANDS.includes(script)) throw new Error(`package.json has no script ${script}.`);
    const [, name, rest] = /(?:^| )rl ([a-z-]+)(.*)/.exec(command) ?? [];
    if (!name) return;
    if (!this.#help.has(name)) this.#help.set(name, this.scratch.start(`rl help ${name}`, this.scratch.folder).ended);
    const known = (await this.#help.get(name)).match(/--[a-z-]+/g);
    const unknown = rest.match(/--[a-z-]+/g)?.find((flag) => !known.includes(flag));
    if (unknown) throw new Error(`rl ${name} has no flag ${unknown}.`);
  }
}
