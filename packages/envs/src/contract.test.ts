import { describe, expect, test } from '@jest/globals';
import { assertEqual, decodeState, encodeState, Rng, TensorDict } from '@rl/tensor';
import { entryAt } from '@rl/tensor/internal';
import { batchEnv, BUILT_IN_ENVS, builtInEnv, checkEnv, isEnvDefinition, rescaleActions } from './index.js';
import type { BatchedEnv, EnvDefinition } from './index.js';
import { actionDrawers } from './legal-actions.js';
import { scavenger } from './testing/envs.js';

const ENVS: [string, EnvDefinition][] = [
  ...BUILT_IN_ENVS.map(({ id, maxSteps }): [string, EnvDefinition] => [
    id,
    builtInEnv(id, { maxSteps: Math.min(maxSteps, 12) }),
  ]),
  ['Pig-v0 for one', builtInEnv('Pig-v0', { players: 1, maxSteps: 12 })],
  ['Pig-v0 for four', builtInEnv('Pig-v0', { players: 4, maxSteps: 12 })],
  ['a composite environment', scavenger],
  ['a rescaled composite environment', rescaleActions(scavenger)],
];

/** `[env, time]` records of 30 steps, in which each stream's actions depend only on its number. */
function play(envs: BatchedEnv) {
  const rngs = Array.from(envs.position.streamId.data, (stream) => new Rng(9).split(stream));
  const steps = Array.from({ length: 30 }, () => {
    const action = envs.definition.action.zeros([envs.size]);
    for (const { path, draw } of actionDrawers(envs.definition.action, envs.observation)) {
      rngs.forEach((rng, row) => draw(rng, entryAt(action, path).data, row));
    }
    const next = envs.step(action);
    envs.resetFinished();
    return new TensorDict({ observation: envs.observation, ...envs.position, next }, [envs.size]).clone();
  });
  return TensorDict.stack(steps, 1);
}

describe.each(ENVS)('%s', (_, definition) => {
  const batch = (size: number, seed = 0, firstStream = 0) =>
    batchEnv(definition, { size, rng: new Rng(seed), firstStream });

  test('passes the checker', async () => {
    expect(isEnvDefinition(definition)).toBe(true);
    expect(await checkEnv(definition, { steps: 200 })).toMatchObject({ errors: [], steps: 200 });
  });

  test('stays inside its spec, ends in time, and derives done', () => {
    const { observation, stepCount, next } = play(batch(3)).fields;
    expect([observation, next.observation].every((value) => definition.observation.contains(value))).toBe(true);
    expect(Math.max(...stepCount.data)).toBe(definition.maxSteps - 1);
    expect(next.done.data).toEqual(next.terminated.data.map((flag, i) => flag | next.truncated.data[i]));
  });

  test('differs between seeds and between streams', () => {
    const start = (seed: number, stream: number) => play(batch(1, seed, stream)).fields.observation;
    expect(start(0, 0)).toEqual(start(0, 0));
    expect(start(0, 0)).not.toEqual(start(1, 0));
    expect(start(0, 0)).not.toEqual(start(0, 1));
  });

  test('gives the same bits however its streams are spread over batches', () => {
    assertEqual(TensorDict.concatenate([play(batch(1)), play(batch(2, 0, 1))]), play(batch(3)));
  });

  test('resumes exactly from a file, in a batch with another seed', () => {
    const [envs, resumed] = [batch(2), batch(2, 5)];
    play(envs);
    const saved = envs.saveState();
    const expected = play(envs);
    resumed.restoreState(decodeState(encodeState(saved)));
    assertEqual(play(resumed), expected);
    resumed.restoreState(saved);
    assertEqual(play(resumed), expected);
  });

  test('refuses the snapshot of every other environment, and is left unchanged', () => {
    const envs = batch(1);
    const before = envs.saveState();
    for (const [, other] of ENVS.filter(([, other]) => other !== definition)) {
      expect(() => envs.restoreState(batchEnv(other, { size: 1, rng: new Rng(1) }).saveState())).toThrow('Saved state');
    }
    expect(envs.saveState()).toEqual(before);
  });

  test('can be closed twice, and not used afterwards', () => {
    const envs = batch(1);
    envs.close();
    envs.close();
    expect(() => play(envs)).toThrow('closed');
  });
});
