import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ALGORITHMS } from '@rl/trainers';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { readRequest } from './request.js';
import { inRepository, sandbox } from './testing/sandbox.js';

const { folder, write, json } = sandbox();
const textOf = (...path) => readFileSync(join(folder, ...path), 'utf8');

test.each([
  ['seed: 1\ngama: 0.9', [], ':2: Unknown ppo option "gama". Did you mean "gamma"?'],
  ['algorithm: sac\nenv: Pendulum-v1\n\ngamma: 1.5\nseed: 1', [], ':4: sac: gamma'],
  ['learningRate:\n  from: 1\n  to: -1', [], ':3: ppo: learningRate.to'],
  ['learningRate:\n  from: 1\n  too: 0', [], ':3: ppo: learningRate: Unknown option "too"'],
  ['gamma: 0.9\nsteps: many', [], ':2: train: steps'],
  ['gamma: 0.9\nruntime: gpu', [], ':2: train: '],
  ['gamma: 0.9\nevaluation: { episodes: 2 }', [], ':2: train: evaluation.every'],
  ['workerTimeout: 5\nworkers: -1\ngamma: 2', [], ':3: ppo: gamma'],
  ['episodes: 1\nevaluation:\n  every: 9\n  episodes: 0', [], ':4: train: evaluation.episodes'],
  ['seed: 1\nhidden: [0]', [], ':2: ppo: hidden[0] must be'],
  ['seed: 1\nworkerTimeout: 5', [], ':2: train: workerTimeout has no effect'],
  ['env: CartPole-v1\nenv.length: 5', [], ':2: CartPole-v1 has no option env.length'],
  ['gamma: 0.9\nalgorithm: pop', [], ':2: Unknown algorithm'],
  ['algorithm: ppo\nenv: CartPole-v7', [], ':2: '],
  [
    'env: CartPole-v1\nalgorithm: dreamer\nmemory: gru',
    ['env=Pendulum-v1'],
    ':3: dreamer cannot train a policy with memory',
  ],
])('the mistake in %j is reported with its line', async (text, set, message) => {
  await expect(readRequest({}, { config: write('bad.yaml', text), set })).rejects.toThrow(`bad.yaml${message}`);
});

test('a mistake on the command line is not blamed on the file', async () => {
  const config = write('good.yaml', 'algorithm: sac\nenv: Pendulum-v1\ngamma: 0.9');
  await expect(readRequest({}, { config, set: ['gamma=2'] })).rejects.toThrow(/^sac: gamma/);
  await expect(readRequest({ steps: -1 }, { config })).rejects.toThrow(/^train: steps/);
});

test.each([
  [{ steps: 5 }, ['steps=6'], '--set steps would have no effect beside --steps'],
  [{ steps: 5 }, ['steps.x=6'], '--set steps.x would have no effect beside --steps'],
  [{ checkpointSeconds: 5 }, ['checkpointSeconds=6'], 'beside --checkpoint-seconds'],
  [{ algorithm: 'ppo' }, ['algorithm=dqn'], 'beside the argument ppo'],
  [{ env: 'CartPole-v1' }, ['env=Acrobot-v1'], 'beside the argument CartPole-v1'],
  [{}, ['seed.a=1'], 'seed must be a whole number'],
  [{}, ['seed.a=1', 'seed=2'], 'seed.a would have no effect, since seed replaces it'],
  [{}, ['learningRate=1', 'learningRate.from=1', 'learningRate.to=0'], 'since learningRate.from replaces it'],
  [{}, ['algorithm.x=1'], 'algorithm must be one name or path'],
  [{}, ['dataset.x=1'], 'dataset must be one name or path'],
  [{}, ['queueLength=4'], 'queueLength has no effect without --redis'],
  [{}, ['env.maxSteps=.inf'], 'env.maxSteps must be finite'],
])('beside %j, --set %j is refused', async (given, set, message) => {
  await expect(readRequest(given, { set })).rejects.toThrow(message);
});

const schema = JSON.parse(readFileSync(inRepository('apps/cli/config.schema.json'), 'utf8'));
const fits = new Ajv({ strictTypes: false }).compile(schema);

test('a file as people save it gives the run of a clean one, and so does the config that the run wrote', () => {
  const clean =
    'algorithm: ppo\nsteps: 1000\nlearningRate: 0.0003\nhidden: [8]\nklTarget: 0.01\nepisodes: 1\nruntime: wasm\n';
  const saved = `\ufeff${clean}`
    .replace('ppo', 'PPO')
    .replace('1000', '1_000')
    .replace('0.0003', '"3e-4"')
    .replaceAll('\n', '\r\n');
  const hashOf = (config, out) => json(['train', '--config', config, '--out', out]).weightsSha256;
  const hash = hashOf(write('clean.yaml', clean), 'clean');
  expect([hashOf(write('saved.yaml', saved), 'saved'), hashOf('clean/config.yaml', 'again')]).toEqual([hash, hash]);
  expect(parse(textOf('clean', 'config.yaml'))).toMatchObject({ version: 1, env: 'CartPole-v1', epochs: 8, seed: 0 });
  for (const text of [saved, textOf('clean', 'config.yaml')]) expect(fits(parse(text)) || fits.errors).toBe(true);
});

test('a run stops at its goal, and leaves its log', () => {
  const { steps } = json(
    'train ppo CartPole-v1 --runtime wasm --out early --set evaluation.every=2560 --set stopAtReturn=100 --set episodes=1',
  );
  const evaluated = textOf('early', 'log.jsonl')
    .trim()
    .split('\n')
    .map(JSON.parse)
    .filter((row) => 'evaluation.returnMean' in row);
  expect(evaluated.findIndex((row) => row['evaluation.returnMean'] >= 100)).toBe(evaluated.length - 1);
  expect(steps).toBe(2560 * evaluated.length);
  expect(readdirSync(join(folder, 'early'))).toEqual(expect.arrayContaining(['log.csv', 'report.html']));
  expect(textOf('early', 'report.html')).toContain('<h1>ppo on CartPole-v1</h1>');
});

test('the JSON Schema is up to date', () => {
  expect(
    execFileSync(process.execPath, [inRepository('scripts/config-schema.mjs'), '--check'], { encoding: 'utf8' }),
  ).toBe('');
});

test.each(ALGORITHMS)("it takes $name's defaults and presets, and no other option", ({ name, defaults, presets }) => {
  for (const { options } of [{ options: {} }, ...Object.values(presets)]) {
    expect(fits({ algorithm: name, 'env.length': 5, ...defaults, ...options }) || fits.errors).toBe(true);
  }
  const foreign = ALGORITHMS.flatMap((other) => Object.keys(other.defaults)).find((key) => !(key in defaults));
  const wrong = [
    { [foreign]: 1 },
    { hidden: 64 },
    { activation: 'step' },
    { learningRate: { from: 1 } },
    { steps: 'many' },
  ];
  expect(wrong.filter((settings) => fits({ algorithm: name, ...settings }))).toEqual([]);
});
