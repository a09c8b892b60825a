// What the rl command writes: run folders with their logs and config.yaml, and sweeps.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadBestPolicy, loadRun } from '@rl/trainers/node';
import { V8_FLAGS } from '../../../../../testing/v8-flags.mjs';
import { outcomeOf, weightsOf } from './values.mjs';

const BIN = fileURLToPath(new URL('../../../dist/bin.js', import.meta.url));
const STOPPING = ['--import', new URL('stop-at-checkpoint.mjs', import.meta.url).href];

function spawnIn(folder, command, node = []) {
  return spawnSync(process.execPath, [...V8_FLAGS, ...node, BIN, ...command.split(' ')], {
    cwd: folder,
    encoding: 'utf8',
  });
}

function rl(folder, command) {
  const { status, stdout, stderr } = spawnIn(folder, `${command} --json`);
  if (status !== 0 || stderr.includes('warning')) throw new Error(`rl ${command}: ${stderr}`);
  return { ...JSON.parse(stdout), stderr };
}

const ENV = `import { bounded, defineEnv } from '@rl/envs';

export default defineEnv({
  observation: bounded({ shape: [1], low: -9, high: 9 }),
  action: bounded({ shape: [1], low: -1, high: 1 }),
  maxSteps: 5,
  reset: (rng) => ({ x: rng.uniform(-1, 1) }),
  observe: ({ x }) => [x],
  step(state, [push]) {
    state.x += push;
    return { reward: -Math.abs(state.x), terminated: false };
  },
});
`;

const SETTINGS = `env: ./slide.mjs
steps: 32
episodes: 2
runtime: wasm
hidden: [3]
learningRate: { from: 1e-2, to: 1e-3 }
envs: 2
stepsPerEnv: 4
batchSize: 4
`;

function writeInputs(folder, more) {
  fs.writeFileSync(join(folder, 'slide.mjs'), ENV);
  fs.writeFileSync(join(folder, 'settings.yaml'), SETTINGS + more);
}

/** Deletes what rl never reads, to keep a fixture small. */
function removeUnread(folder) {
  for (const name of fs.readdirSync(folder, { recursive: true }))
    if (/(\.html|\.csv|\.log|\.rl)$/.test(name)) fs.rmSync(join(folder, name));
}

const linesOf = (path) => fs.readFileSync(path, 'utf8').trimEnd().split('\n');

function learnedIn(run) {
  const log = linesOf(join(run, 'log.jsonl')).map((line) => {
    const { time, seconds, ...row } = JSON.parse(line);
    return row;
  });
  return { ...outcomeOf(loadRun(run)), log };
}

function bestIn(run) {
  const { policy, steps, recentReturn } = loadBestPolicy(run);
  return { weights: weightsOf(policy), steps, recentReturn };
}

/** A run that Ctrl-C has stopped. It is repeated from its config.yaml, and resumed. Its module is trusted once. */
function stoppedRun(settings) {
  return {
    record(folder) {
      writeInputs(folder, `${settings}checkpointSeconds: 0\nlogEvery: 8\n`);
      const { stderr } = spawnIn(folder, 'train --config settings.yaml --out run', STOPPING);
      if (!stderr.includes('step 16 is saved')) throw new Error(stderr);
      rl(folder, 'train --config settings.yaml --out unbroken');
      const unbroken = learnedIn(join(folder, 'unbroken'));
      for (const name of ['unbroken', 'run/checkpoints/step-8.checkpoint'])
        fs.rmSync(join(folder, name), { recursive: true });
      removeUnread(folder);
      return {
        held: { best: bestIn(join(folder, 'run')), from: '16' },
        continued: { resumed: unbroken, repeated: unbroken },
      };
    },
    open(folder) {
      const best = bestIn(join(folder, 'run'));
      rl(folder, 'train --config run/config.yaml --out repeated --trust');
      const from = /Going on from step (\d+)/.exec(rl(folder, 'train --resume run').stderr)?.[1];
      return {
        held: { best, from },
        continued: { resumed: learnedIn(join(folder, 'run')), repeated: learnedIn(join(folder, 'repeated')) },
      };
    },
  };
}

/** A sweep that was stopped between its two trials. The first must not run again, so even its time is known. */
function sweepIn(folder, command) {
  const { trials, ranking } = rl(folder, command);
  const { returnMean } = rl(folder, 'eval sweep/trials/config1-seed0');
  const second = outcomeOf(loadRun(join(folder, 'sweep/trials/config2-seed0')));
  return { held: trials[0], continued: { ranking, returnMean, second } };
}

const sweep = {
  record(folder) {
    writeInputs(folder, 'algorithm: ppo\nseeds: 1\nvary: { epochs: [1, 2] }\n');
    const known = sweepIn(folder, 'sweep --config settings.yaml --jobs 1 --out sweep');
    const results = join(folder, 'sweep/results.jsonl');
    fs.writeFileSync(results, `${linesOf(results)[0]}\n`);
    fs.rmSync(join(folder, 'sweep/trials/config2-seed0'), { recursive: true });
    removeUnread(folder);
    return known;
  },
  open: (folder) => sweepIn(folder, 'sweep --resume sweep --trust'),
};

export const COMMAND_CASES = {
  'command-ppo': stoppedRun('algorithm: ppo\nepochs: 2\nevaluation: { every: 16, episodes: 1 }\n'),
  'command-sac': stoppedRun('algorithm: sac\nwarmupSteps: 8\nbufferSize: 12\nprioritized: { alpha: 0.7 }\n'),
  'command-sweep': sweep,
};
