import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from '@jest/globals';
import { assertEqual, composite, Rng, unbounded, type TensorDict } from '@rl/tensor';
import fc from 'fast-check';
import { SharedMemory } from '../columns/shared-memory.js';
import { inMemory, joinMemory, keepBest, prioritized, replayBuffer, roundRobin, slices } from '../index.js';
import type { ReplayBuffer, Storage } from '../index.js';
import { Model } from '../testing/model.js';
import { batchOf, rowsOf, STACK, stepSource, valuesOf } from '../testing/steps.js';

test.each([undefined, {}])('two workers write while this thread samples whole slices (frames: %j)', async (frames) => {
  const number = unbounded({ dtype: 'float64' });
  const spec = composite({
    streamId: number,
    stepCount: number,
    observation: unbounded({ shape: [500], dtype: 'int32' }),
  });
  const storage = inMemory({ capacity: 64, spec, frames, shared: true });
  const buffer = replayBuffer({ storage, sampler: slices({ length: 4 }), batchSize: 2, rng: new Rng(0) });
  const script = new URL('../testing/counting-writer.mjs', import.meta.url);
  const workers = [1, 2].map(
    (stream) => new Worker(script, { workerData: { rows: storage.share(), stream, count: 10_000 } }),
  );
  let running = true;
  const exits = Promise.all(workers.map((worker) => once(worker, 'exit'))).finally(() => (running = false));
  let [samples, faults] = [0, 0];
  while (running) {
    await new Promise(setImmediate);
    if (buffer.size === 0) continue;
    const { streamId, stepCount, observation } = buffer.sample().batch.fields;
    for (let row = 0; row < 8; row++) {
      const start = row - (row % 4);
      const expected = streamId.data[start] * 1e6 + stepCount.data[start] + (row % 4);
      if (observation.data[row * 500] !== expected || observation.data[row * 500 + 499] !== expected) faults++;
    }
    samples++;
  }
  await exits;
  expect([faults, samples > 0, Math.max(...buffer.ids())]).toEqual([0, true, 19_999]);
});

test.each([roundRobin(), keepBest({ key: 'score' })])(
  'buffers that share rows agree with the model ($name)',
  (writer) => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 3, max: 20 }), (seed, capacity) => {
        const rng = new Rng(seed);
        const nextStep = stepSource(rng, 2);
        const model = new Model(capacity, writer.name === 'keepBest');
        const sampler = slices({ length: 2, starts: prioritized() });
        const around = (storage: Storage<TensorDict>): ReplayBuffer => replayBuffer({ storage, sampler, writer, rng });
        const storage = inMemory({ capacity, shared: true, frames: { stack: STACK } });
        const buffers = [around(storage)];
        for (let round = 0; round < 10; round++) {
          const steps = Array.from({ length: 1 + rng.integer(12) }, nextStep);
          buffers[rng.integer(buffers.length)].extend(batchOf(steps));
          for (const step of steps) model.add(step);
          if (buffers.length < 3) buffers.push(around(joinMemory(storage.share())));
          const reader = buffers[rng.integer(buffers.length)];
          assertEqual(reader.get(reader.ids()), batchOf(model.slots.map(({ step }) => step)));
          expect(Array.from(reader.priorities(reader.ids()).probability, Boolean)).toEqual(
            model.masses(1, 0, 2).map(Boolean),
          );
        }
      }),
      { seed: 4, numRuns: Number(process.env.RL_PROPERTY_RUNS ?? 15) },
    );
  },
);

test('a late update is dropped if another thread replaced the item, and a restore stops the other threads', () => {
  const storage = inMemory({ capacity: 1, shared: true });
  const learner = replayBuffer({ storage, sampler: prioritized(), rng: new Rng(0) });
  expect(() => storage.share()).toThrow(/not known yet/);
  learner.extend(rowsOf({ x: [1] }));
  const actor = replayBuffer({ storage: joinMemory(storage.share()), rng: new Rng(0) });
  actor.extend(rowsOf({ x: [2] }));
  expect(learner.updatePriorities([0], [5])).toBe(1);
  learner.restoreState(learner.saveState());
  expect(() => actor.extend(rowsOf({ x: [3] }))).toThrow(/Another thread restored/);
  expect(valuesOf(learner.get([1]), 'x')).toEqual([2]);
  expect(() => joinMemory({ ...storage.share(), buffers: [] })).toThrow(/what share\(\) returned/);
  expect(() => inMemory({ capacity: 1 }).share()).toThrow(/shared: true/);
});

test('waiting for a lock that is never released ends', () => {
  const holder = new SharedMemory();
  holder.lock();
  expect(() => new SharedMemory(holder.buffers).lock(0.02)).toThrow(/stayed locked/);
});
