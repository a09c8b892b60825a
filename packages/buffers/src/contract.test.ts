import { describe, expect, test } from '@jest/globals';
import { assertAllClose, assertEqual, decodeState, encodeState, Rng, type TensorDict } from '@rl/tensor';
import fc from 'fast-check';
import { inList, inMemory, keepBest, prioritized, replayBuffer, roundRobin, slices } from './index.js';
import { uniform, withoutReplacement, type ReplayBuffer, type Sample, type Sampler, type Storage } from './index.js';
import { onDisk } from './node.js';
import { scratchPaths } from './testing/folders.js';
import { Model } from './testing/model.js';
import { batchOf, STACK, stepSource, type Step } from './testing/steps.js';

type Batch = TensorDict | unknown[];

const newPath = scratchPaths();
const frames = { stack: STACK };
const STORAGES: Record<string, (capacity: number, path: string, resume: boolean) => Storage<Batch>> = {
  list: (capacity) => inList({ capacity }),
  'list of records': (capacity) => inList({ capacity, stack: true }),
  memory: (capacity) => inMemory({ capacity }),
  'shared memory': (capacity) => inMemory({ capacity, shared: true }),
  'memory with frames': (capacity) => inMemory({ capacity, frames }),
  'shared memory with frames': (capacity) => inMemory({ capacity, frames, shared: true }),
  disk: (capacity, path, resume) => onDisk({ capacity, path, resume }),
  'disk by position': (capacity, path, resume) => onDisk({ capacity, path, resume, access: 'positional' }),
  'disk with frames': (capacity, path, resume) => onDisk({ capacity, path, resume, frames }),
};

const PRIORITY = { alpha: 0.7, beta: 0.5, epsilon: 0.01 };
const SAMPLERS: Record<string, { sampler: Sampler; length?: number; hasPriorities?: true }> = {
  uniform: { sampler: uniform() },
  withoutReplacement: { sampler: withoutReplacement() },
  prioritized: { sampler: prioritized(PRIORITY), hasPriorities: true },
  slices: { sampler: slices({ length: 3 }), length: 3 },
  'prioritized slices': {
    sampler: slices({ length: 2, starts: prioritized(PRIORITY) }),
    length: 2,
    hasPriorities: true,
  },
};
const WRITERS = { roundRobin: roundRobin(), keepBest: keepBest({ key: 'score' }) };

const ACTIONS = ['add', 'extend', 'extend', 'sample', 'sample', 'update', 'restore', 'reopen'] as const;
const scripts = fc.record({
  capacity: fc.integer({ min: 3, max: 20 }),
  streams: fc.integer({ min: 1, max: 3 }),
  seed: fc.nat(),
  actions: fc.array(fc.constantFrom(...ACTIONS), { minLength: 12, maxLength: 20 }),
});

const asItem = ({ tag, score, stream, episode, step, done }: Step): unknown => {
  return { tag, score, streamId: stream, episodeId: episode, stepCount: step, next: { done } };
};

describe.each(Object.keys(STORAGES))('%s', (storageName) => {
  const toBatch = (steps: Step[]): Batch => (storageName === 'list' ? steps.map(asItem) : batchOf(steps));

  function expectRows(batch: Batch, steps: Step[]): void {
    if (Array.isArray(batch)) return expect(batch).toEqual(toBatch(steps));
    assertEqual((batch.has('priorityWeight') ? batch.exclude('priorityWeight') : batch).reshape([-1]), batchOf(steps));
  }

  const combinations = Object.keys(SAMPLERS).flatMap((sampler) =>
    Object.keys(WRITERS).map((writer) => [sampler, writer]),
  );

  test.each(combinations)('with %s and %s behaves as the plain model does', (samplerName, writerName) => {
    const { sampler, length, hasPriorities } = SAMPLERS[samplerName];
    const writer = WRITERS[writerName as keyof typeof WRITERS];
    let samples = 0;

    const play = ({
      capacity,
      streams,
      seed,
      actions,
    }: typeof scripts extends fc.Arbitrary<infer T> ? T : never): void => {
      const rng = new Rng(seed);
      const nextStep = stepSource(rng, streams);
      const model = new Model(capacity, writerName === 'keepBest');
      let [path, storage] = ['', undefined as Storage<Batch> | undefined];
      const make = (resume: boolean): ReplayBuffer<Batch> => {
        if (!resume) path = newPath();
        storage = STORAGES[storageName](capacity, path, resume);
        return replayBuffer({ storage, sampler, writer, batchSize: 4, rng: new Rng(rng.integer(1000)) });
      };
      let buffer = make(false);
      let last: Sample<Batch> | undefined;
      const sampledIds: number[] = [];
      const visited = new Set<number>();
      const masses = (): number[] => model.masses(hasPriorities ? PRIORITY.alpha : 0, PRIORITY.epsilon, length ?? 1);
      const weightsOf = (all: number[]): number[] =>
        all.map((mass) => mass && (mass / Math.min(...all.filter(Boolean))) ** -PRIORITY.beta);

      const sample = (): Sample<Batch> | undefined => {
        const all = masses();
        if (!all.some(Boolean)) return void expect(() => buffer.sample()).toThrow(/empty|longer than any/);
        const drawn = (last = buffer.sample({ into: rng.integer(2) ? last : undefined }));
        const ids = Array.from(drawn.ids);
        const starts = ids.filter((_, row) => row % (length ?? 1) === 0).map((id) => model.find(id)!);
        const entries = starts.flatMap((entry) => model.slice(entry, length ?? 1)!);
        expect(ids).toEqual(entries.map(({ id }) => id));
        expectRows(
          drawn.batch,
          entries.map(({ step }) => step),
        );
        if (hasPriorities) {
          const weights = starts.flatMap(({ id }) => new Array(length ?? 1).fill(weightsOf(all)[id % capacity]));
          assertAllClose(drawn.weights!, weights, { rtol: 1e-6 });
          if (!Array.isArray(drawn.batch)) expect(drawn.batch.flatten().priorityWeight.data).toEqual(drawn.weights);
        }
        if (samplerName === 'withoutReplacement') {
          const expected = visited.size + Math.min(4, model.slots.length - visited.size);
          for (const id of ids) visited.add(id % capacity);
          expect([ids.length > 0, visited.size]).toEqual([true, expected]);
          if (visited.size === model.slots.length) visited.clear();
        } else expect(starts).toHaveLength(4);
        sampledIds.push(...ids);
        samples++;
        return drawn;
      };

      const perform = {
        sample,
        add() {
          const step = nextStep();
          const batch = toBatch([step]);
          buffer.add((Array.isArray(batch) ? batch[0] : batch.index(0).fields) as never);
          model.add(step);
        },
        extend() {
          const steps = Array.from({ length: 2 * rng.integer(rng.integer(4) ? 5 : capacity + 3) }, nextStep);
          const priorities = hasPriorities && rng.integer(2) ? steps.map(() => rng.uniform(0, 3)) : undefined;
          const batch = toBatch(steps);
          buffer.extend(Array.isArray(batch) ? batch : batch.reshape([2, steps.length / 2]), { priorities });
          steps.forEach((step, i) => model.add(step, priorities?.[i]));
        },
        update() {
          const ids = rng.shuffle([...sampledIds]).slice(0, 6);
          const priorities = ids.map(() => rng.integer(3) * rng.uniform());
          if (hasPriorities) expect(buffer.updatePriorities(ids, priorities)).toBe(model.update(ids, priorities));
          else expect(() => buffer.updatePriorities(ids, priorities)).toThrow(/has no priorities/);
        },
        restore() {
          const [original, originalStorage] = [buffer, storage];
          const state = encodeState(original.saveState());
          buffer = make(false);
          // What a buffer held before a restore must leave no trace.
          if (rng.integer(2)) buffer.extend(toBatch(Array.from({ length: 25 }, stepSource(rng, 2))));
          buffer.restoreState(decodeState(state));
          const drawn = sample();
          if (drawn) expect(original.sample().ids).toEqual(drawn.ids);
          originalStorage!.close?.();
        },
        reopen() {
          if (!storageName.startsWith('disk')) return;
          buffer.close();
          buffer = make(true);
        },
      };

      for (const action of actions) {
        perform[action]();
        const ids = buffer.ids();
        expect([buffer.size, ...ids]).toEqual([model.slots.length, ...model.slots.map(({ id }) => id)]);
        if (ids.length === 0) continue;
        expectRows(
          buffer.get(ids),
          model.slots.map(({ step }) => step),
        );
        if (!hasPriorities) continue;
        const all = masses();
        const total = all.reduce((sum, mass) => sum + mass);
        const { priority, probability, weight } = buffer.priorities(ids);
        expect(Array.from(priority)).toEqual(model.slots.map((entry) => entry.priority));
        assertAllClose(
          probability,
          all.map((mass) => mass && mass / total),
          { rtol: 1e-12 },
        );
        assertAllClose(weight, weightsOf(all), { rtol: 1e-12 });
      }
      storage!.close?.();
    };

    const numRuns = Number(process.env.RL_PROPERTY_RUNS ?? 4);
    fc.assert(fc.property(scripts, play), { seed: storageName.length * 100 + samplerName.length, numRuns });
    expect(samples).toBeGreaterThan(0);
  });
});
