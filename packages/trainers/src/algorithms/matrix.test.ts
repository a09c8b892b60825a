import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState } from '@rl/tensor';
import { algorithmNamed, ALGORITHMS, planRun, train } from '../index.js';
import mixed from '../testing/mixed.mjs';
import { smallRun } from '../testing/small-runs.js';
import sticks from '../testing/sticks.mjs';

beforeAll(() => useRuntime('wasm'));

const page = readFileSync(new URL('../../../../docs/algorithms.md', import.meta.url), 'utf8');
const section = page.split('## ').find((text) => text.startsWith('What combines'));
const ROWS = section.match(/^\| `.*/gm).flatMap((line) => {
  const [names, composite, mask, memory, agents, pixels] = line
    .split('|')
    .slice(1)
    .map((cell) => cell.trim());
  return names.match(/[\w-]+/g).map((name) => [name, { composite, mask, memory, agents, pixels }]);
});

test('the table has every algorithm, once', () => {
  expect(ROWS.map(([name]) => name).sort()).toEqual(ALGORITHMS.map(({ name }) => name).sort());
});

const CELLS = [{ cell: 'gru' }, { cell: 'lstm' }, { cell: 'transformer', window: 3 }];

describe.each(ROWS)('%s', (name, row) => {
  const { actions, agents: needs } = algorithmNamed(name).factory.definition.supports;
  const { searches } = algorithmNamed(name).factory.listing;
  const place = ROWS.findIndex(([other]) => other === name);

  /** A task and options with what a row allows. Neighbours take turns at the choices that the table does not show. */
  function runWith({ composite, mask, memory, agents, pixels }) {
    const isEven = place % 2 === 0;
    const groups = needs === 'team' ? { a: 2 } : { a: 2, b: 1 };
    const plain = actions.includes('discrete') ? 'discrete' : 'bounded';
    const task = mixed({
      action: { yes: 'composite', no: plain, 'either kind': 'discrete parts' }[composite] ?? composite,
      mask: mask === 'yes',
      pixels: pixels !== 'no',
      ...(agents !== 'no' && { groups, state: !isEven }),
    });
    const options = {
      ...(memory === 'yes' && { memory: { ...CELLS[place % CELLS.length], size: 3, sequenceLength: 2 } }),
      ...(agents !== 'no' && row.agents !== 'no' && { sharedWeights: !isEven }),
      ...(pixels === 'yes' && { imageEncoder: { layers: [{ outputs: 2, size: 4, stride: 4 }], outputs: 3 } }),
      ...(name === 'ppo' && { klTarget: 0.01 }),
    };
    const isGame = searches && composite === 'no' && agents === 'no';
    return { env: isGame ? sticks({ pixels: pixels === 'yes' }) : task, options };
  }

  test('trains with all that its row allows, and continues exactly from saved state', async () => {
    const [{ env, options: more }, tensors] = [runWith(row), tf.memory().numTensors];
    const run = smallRun(name, env, more);
    const saved = [];
    const store = { load: () => undefined, save: (checkpoint) => void saved.push(encodeState(checkpoint)) };
    const whole = await train({ ...run, checkpoints: { store, seconds: 1e-9 } });
    const middle = saved.map(decodeState).find(({ steps }) => steps >= run.steps / 2);
    const resumed = await train({ ...run, checkpoints: { store: { load: () => middle, save() {} } } });
    expect(middle.steps).toBeLessThan(run.steps);
    expect(whole.summary.updates).toBeGreaterThan(0);
    expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test('is refused what its row denies', () => {
    const changes = Object.entries(row).filter(([, cell]) => cell !== 'yes');
    for (const [key, cell] of changes) {
      const plain = key === 'mask' && { composite: 'no' };
      const { env, options } = runWith({ ...row, ...plain, [key]: cell === 'only' ? 'no' : 'yes' });
      const causes = {
        composite: 'cannot take the action',
        mask: 'actionMask needs',
        memory: 'with memory',
        agents: 'many agents',
        ...(searches && { composite: 'turn-based game', agents: 'turn-based game' }),
      };
      expect(() => planRun({ algorithm: algorithmNamed(name, options), env })).toThrow(causes[key]);
    }
    const { env, options } = runWith(row);
    expect(planRun(smallRun(name, env, options)).algorithm).toBe(name);
  });
});
