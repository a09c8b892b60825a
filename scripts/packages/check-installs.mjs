// Follows docs/installing.md outside the checkout, and tries what each way installs: pnpm check:installs [PATTERN]
// The git URL installs the last commit, without changes that are not committed.
import assert from 'node:assert/strict';
import { lstatSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';
import { checkFirstGame, GOOD_ROUND, RUN, startGame } from './first-game.mjs';
import { Project, SECTIONS } from './project.mjs';
import { entryPointsOf, filesIn, publicEntryPointsOf, publishedPackages, ROOT } from './workspace.mjs';

/** The return at which Gymnasium counts CartPole-v1 as solved. */
const SOLVED = 475;
const MOST_BUFFER_BYTES = 10e6;
const CORRIDOR = readFileSync(join(ROOT, 'apps/examples/corridor.ts'), 'utf8');
const SOFT_Q = readFileSync(join(ROOT, 'apps/examples/soft-q.ts'), 'utf8');
const MANIFESTS = publishedPackages().map(({ manifest }) => manifest);

const BUFFER_SCRIPT = `
import { inMemory, replayBuffer } from '@rl/buffers';
import { Rng, TensorDict, zeros } from '@rl/tensor';

const buffer = replayBuffer({ storage: inMemory({ capacity: 1000 }), batchSize: 32, rng: new Rng(0) });
buffer.extend(new TensorDict({ observation: zeros([100, 4]) }, [100]));
console.log(buffer.sample().batch.fields.observation.shape);
`;

/** With the critic Q(s) = s·W, its one transition has the value 3 and the target 1 + 0.5 × 8 = 5. */
const LOSS_SCRIPT = `
import * as tf from '@tensorflow/tfjs-core';
import { layers, sequential } from '@tensorflow/tfjs-layers';
import { targetNetwork } from '@rl/nn';
import { dqnLoss, totalLoss } from '@rl/objectives';
import { useRuntime } from '@rl/runtime';

await useRuntime('tfjs-cpu');
const weights = [tf.tensor([[3, 4]])];
const critic = sequential({ layers: [layers.dense({ inputDim: 1, units: 2, useBias: false, weights })] });
const loss = dqnLoss({ critic, targetCritic: targetNetwork(critic), gamma: 0.5 });
const batch = {
  observation: tf.tensor([[1]]),
  action: tf.tensor([0], [1], 'int32'),
  next: { observation: tf.tensor([[2]]), reward: tf.tensor([[1]]), terminated: tf.tensor([[false]]) },
};
const { value, grads } = tf.variableGrads(() => totalLoss(loss(batch)));
console.log(value.arraySync(), Object.values(grads)[0].arraySync());
`;

/** The names of all that npm installed. Each of ours must have come from a file. */
function installed(project) {
  const entries = Object.entries(JSON.parse(project.read('package-lock.json')).packages).filter(([path]) => path);
  for (const [path, { resolved = '' }] of entries) {
    if (/node_modules\/(@rl\/[^/]+|rl)$/.test(path)) assert.match(resolved, /^(git\+)?file:/, `${path} is not ours.`);
  }
  return entries.map(([path]) => path.split('node_modules/').at(-1));
}

/** Every entry point loads, and its declarations compile with only what was installed. */
function checkEntryPoints(project, names) {
  const imports = names.map((name, i) => `export * as entry${i} from '${name}';\n`).join('');
  project.write('entries.mjs', imports);
  project.run('node entries.mjs');
  project.write('entries.mts', imports);
  const typeRoots = [join(ROOT, 'node_modules/@types')];
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, typeRoots };
  const program = ts.createProgram([join(project.folder, 'entries.mts')], { ...options, types: ['node'] });
  const errors = program
    .getSourceFiles()
    .filter(({ fileName }) => /entries\.mts$|\/node_modules\/(@rl\/|rl\/)/.test(fileName))
    .flatMap((file) => program.getSemanticDiagnostics(file));
  assert.equal(ts.formatDiagnostics(errors, ts.createCompilerHost(options)), '');
}

/** Reaches what an import does not: threads, child processes, Python files and dependencies that load on first use. */
function checkCommand(project, envs) {
  for (const name of envs) {
    project.write('corridor.ts', CORRIDOR.replace('@rl/envs', name));
    // The three starting points are 8, 9 and 10 steps from the goal.
    assert.ok(project.rl('train ppo ./corridor.ts --workers 2').returnMean > -10, `No learning with ${name}.`);
    project.write('soft-q.ts', SOFT_Q.replaceAll('@rl/', name.replace('envs', '')));
    assert.ok(project.rl('train ./soft-q.ts CartPole-v1 --steps 1500 --runtime wasm').updates > 0);
  }
  assert.equal(project.rl('train --steps 2000 --shards 2 --runtime native --out run').runtime, 'native');
  assert.ok(project.rl(`eval ${RUN} --runtime wasm --episodes 20`).returnMean >= GOOD_ROUND);
  project.rl('eval run --runtime wasm --episodes 1 --video run.gif');
  assert.match(project.read('run.gif'), /^GIF89a/);
  project.rl('record run --episodes 1 --output episodes');
  project.rl('export run --format onnx --output policy.onnx');
  assert.equal(project.rl('sweep --seeds 1 --steps 1000 --runtime wasm').trials[0].status, 'finished');
  project.rl('check-env Hopper-v5');
  if (process.env.RL_PYTHON || process.env.RL_REQUIRE_TOOLS) project.rl('check-env gym:CartPole-v1');
  else console.log('     skipped gym:CartPole-v1: set RL_PYTHON to a Python with Gymnasium');
}

/** Each tries the outputs of its section's commands, and returns what it measured. */
const WAYS = {
  // The other ways check how well the bot plays.
  'In the clone'(project, [init]) {
    startGame(project, init, '--steps 2000 --runtime wasm --set episodes=2');
    return `a page of ${project.read('my-game/page.js').length} bytes`;
  },

  async 'From a git URL'(project, [init, script]) {
    assert.ok(installed(project).includes('rl'));
    assert.ok(Number(script) >= SOLVED, `train.mjs printed ${script}`);
    const names = MANIFESTS.flatMap(publicEntryPointsOf).map((name) => name.slice('@'.length));
    checkEntryPoints(project, names);
    const result = await checkFirstGame(project, init);
    checkCommand(project, ['@rl/envs', 'rl/envs']);
    return result;
  },

  async 'From tarballs'(project, [init]) {
    const ours = installed(project).filter((name) => name.startsWith('@rl/'));
    assert.deepEqual(ours.sort(), MANIFESTS.map(({ name }) => name).sort());
    checkEntryPoints(project, MANIFESTS.flatMap(entryPointsOf));
    const result = await checkFirstGame(project, init);
    checkCommand(project, ['@rl/envs']);
    return result;
  },

  'Only the replay buffers'(project) {
    project.write('buffer.mjs', BUFFER_SCRIPT);
    assert.equal(project.run('node buffer.mjs'), '[ 32, 4 ]\n');
    const names = installed(project).filter((name) => /^@(rl|tensorflow)\//.test(name));
    assert.deepEqual(names, ['@rl/buffers', '@rl/tensor']);
    const modules = join(project.folder, 'node_modules');
    const bytes = filesIn(modules).reduce((sum, file) => sum + lstatSync(join(modules, file)).size, 0);
    assert.ok(bytes < MOST_BUFFER_BYTES, `They take ${bytes} bytes.`);
    // A forgotten tarball must not be made up for from a registry.
    project.run('npm uninstall @rl/buffers @rl/tensor');
    assert.throws(() => project.run('npm install ./tarballs/rl-buffers-*.tgz'), /ERR_INVALID_URL/);
    return `${(bytes / 1e6).toFixed(1)} MB`;
  },

  'Only the losses'(project) {
    project.write('loss.mjs', LOSS_SCRIPT);
    const script = project.run('node loss.mjs');
    // (3 − 5)², and its derivative 2 × (3 − 5) for the action that was taken.
    assert.equal(script, '4 [ [ -4, 0 ] ]\n');
    const ours = installed(project).filter((name) => name.startsWith('@rl/'));
    assert.deepEqual(ours, ['@rl/compiler', '@rl/nn', '@rl/objectives', '@rl/runtime', '@rl/tensor']);
    return `loss and gradients ${script.trim()}`;
  },
};

const pattern = process.argv[2];
const chosen = Object.entries(WAYS).filter(([heading]) => new RegExp(pattern ?? '', 'i').test(heading));
assert.ok(chosen.length > 0, `${pattern} matches none of: ${Object.keys(WAYS).join(', ')}.`);
const folder = mkdtempSync(join(tmpdir(), 'rl-installs-'));
for (const [i, [heading, check]] of chosen.entries()) {
  const start = performance.now();
  const project = new Project(join(folder, `project-${i}`));
  try {
    project.follow('Your project');
    const result = await check(project, project.follow(heading));
    console.log(`ok   ${heading}: ${result} (${((performance.now() - start) / 1000).toFixed(0)} s)`);
  } catch (error) {
    console.error(`FAIL ${heading}, which is kept in ${project.folder}\n`, error);
    process.exitCode = 1;
  }
}
if (!process.exitCode) rmSync(folder, { recursive: true });
if (!pattern) assert.deepEqual(Project.followed, new Set(SECTIONS.keys()), 'A section of the page was not followed.');
