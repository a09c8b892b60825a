import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inList, inMemory, prioritized, replayBuffer, slices, uniform, withoutReplacement } from '@rl/buffers';
import type { ReplayBuffer, Sample, Sampler, Storage } from '@rl/buffers';
import { onDisk } from '@rl/buffers/node';
import { ndarray, Rng, TensorDict, zeros, type Fields } from '@rl/tensor';
import type { TimedRow, Workload } from '../row.js';

const BATCH_SIZE = 256;
const SLICE_LENGTH = 32;
const TRAJECTORY_LENGTH = 123;
const PRIORITY_BATCH_SIZE = 64;

const STORAGES = { list: 'ListStorage', memory: 'LazyTensorStorage', disk: 'LazyMemmapStorage' };
type StorageKind = keyof typeof STORAGES;

const SAMPLERS = {
  uniform: { name: 'RandomSampler', make: () => uniform() },
  withoutReplacement: { name: 'SamplerWithoutReplacement', make: () => withoutReplacement() },
  prioritized: { name: 'None', make: () => prioritized({ alpha: 1, beta: 0.9 }) },
  slices: { name: 'sampler7', make: () => slices({ length: SLICE_LENGTH }) },
} satisfies Record<string, { name: string; make(): Sampler }>;
type SamplerKind = keyof typeof SAMPLERS;

interface Setup {
  readonly storage: StorageKind;
  readonly sampler: SamplerKind;
  readonly size: number;
}

function records(count: number, trajectories: boolean): TensorDict {
  const fields: Fields = { a: zeros([count, 5]), b: { c: zeros([count, 3, 32, 32], 'uint8') } };
  // Untouched zeros would all be one page of memory, and unfairly quick to read.
  for (const [, { data }] of new TensorDict(fields, [count]).leaves()) data.fill(1).fill(0);
  const episodeId = ndarray(new Float64Array(count).map((_, row) => Math.floor(row / TRAJECTORY_LENGTH)));
  return new TensorDict(trajectories ? { ...fields, episodeId } : fields, [count]);
}

/** Makes buffers one after another, and removes their files. */
function bufferMaker({ storage: kind, sampler, size: capacity }: Setup): {
  make(): ReplayBuffer;
  discard(): void;
  close(): void;
} {
  const root = mkdtempSync(join(tmpdir(), 'rl-bench-'));
  const path = join(root, 'buffer');
  let storage: Storage<TensorDict> | undefined;
  const discard = (folder: string): void => {
    storage?.close?.();
    rmSync(folder, { recursive: true, force: true });
  };
  return {
    make() {
      if (kind === 'disk') storage = onDisk({ path, capacity, access: 'mapped' });
      else storage = kind === 'list' ? inList({ capacity, stack: true }) : inMemory({ capacity });
      const batchSize = sampler === 'slices' ? BATCH_SIZE / SLICE_LENGTH : BATCH_SIZE;
      return replayBuffer({ storage, sampler: SAMPLERS[sampler].make(), batchSize, rng: new Rng(0) });
    },
    discard: () => discard(path),
    close: () => discard(root),
  };
}

function reading(setup: Setup, how: 'sample' | 'iterate'): Workload {
  const { make, close } = bufferMaker(setup);
  const buffer = make();
  buffer.extend(records(setup.size, setup.sampler === 'slices'));
  if (how === 'sample') return { run: () => buffer.sample(), close };
  const endless = (function* (): Generator<Sample> {
    for (;;) yield* buffer.samples();
  })();
  return { run: () => endless.next(), close };
}

/** Unlike the peer's, this also times making the buffer, since that is when the folder and the trees are made. */
function populating(setup: Setup): Workload {
  const { make, discard, close } = bufferMaker(setup);
  const batch = records(setup.size, false);
  return { run: () => make().extend(batch), reset: discard, close };
}

function extendingAndSampling(capacity: number): Workload {
  const rng = new Rng(0);
  const values = ndarray(
    Array.from({ length: 10_000 }, () => rng.normal()),
    { shape: [10_000, 1] },
  );
  return {
    run() {
      const buffer = replayBuffer({ storage: inMemory({ capacity }), batchSize: 3, rng });
      for (let round = 0; round < 100; round++) {
        buffer.extend(new TensorDict({ values }, [10_000]));
        buffer.sample();
      }
    },
  };
}

/** A full buffer of transitions with four observations, from eight environments that take turns, at random priorities. */
function smallTransitions(
  capacity: number,
  sampler: Sampler,
  hasPriorities: boolean,
  positions: boolean,
): ReplayBuffer {
  const rng = new Rng(0);
  const counted = (value: (row: number) => number) => ndarray(new Float64Array(capacity).map((_, row) => value(row)));
  const flag = () => zeros([capacity, 1], 'bool');
  const observation = zeros([capacity, 4]);
  const fields: Fields = {
    observation,
    action: zeros([capacity], 'int32'),
    next: { observation, reward: zeros([capacity, 1]), terminated: flag(), truncated: flag(), done: flag() },
    ...(positions && {
      streamId: counted((row) => row % 8),
      episodeId: counted((row) => Math.floor(row / 8 / TRAJECTORY_LENGTH)),
    }),
  };
  const buffer = replayBuffer({ storage: inMemory({ capacity }), sampler, rng });
  buffer.extend(new TensorDict(fields, [capacity]), hasPriorities ? { priorities: counted(() => rng.uniform()) } : {});
  return buffer;
}

function samplingAndUpdating(size: number): Workload {
  const buffer = smallTransitions(size, prioritized({ alpha: 0.6, beta: 0.4 }), true, false);
  const rng = new Rng(1);
  const errors = new Float64Array(PRIORITY_BATCH_SIZE).map(() => rng.uniform());
  const options = { batchSize: PRIORITY_BATCH_SIZE };
  return { run: () => buffer.updatePriorities(buffer.sample(options).ids, errors) };
}

function torchrlRows(test: 'sample' | 'iterate' | 'populate'): TimedRow[] {
  const kinds = Object.keys(STORAGES) as StorageKind[];
  const setups = (['uniform', 'withoutReplacement', 'prioritized'] as const).flatMap((sampler) =>
    kinds.map((storage): Setup => ({
      storage,
      sampler,
      size: test === 'populate' ? 400 : storage === 'list' ? 4000 : 10_000,
    })),
  );
  if (test === 'sample')
    for (const storage of kinds.slice(1)) setups.push({ storage, sampler: 'slices', size: 10_000 });
  return setups.map((setup) => {
    const { storage, sampler, size } = setup;
    const buffer = sampler === 'prioritized' ? 'TensorDictPrioritizedReplayBuffer' : 'TensorDictReplayBuffer';
    const samplerName = sampler === 'slices' && storage === 'disk' ? 'sampler6' : SAMPLERS[sampler].name;
    return {
      name: `test_rb_${test}[${buffer}-${STORAGES[storage]}-${samplerName}-${size}]`,
      group: 'buffer',
      rivals: [{ peer: 'torchrl', workload: test, options: setup }],
      prepare: () => (test === 'populate' ? populating(setup) : reading(setup, test)),
    };
  });
}

export const BUFFER_ROWS: readonly TimedRow[] = [
  ...(['sample', 'iterate', 'populate'] as const).flatMap(torchrlRows),
  ...[10_000, 100_000, 1_000_000].flatMap((capacity) =>
    [false, true].map((compiled): TimedRow => {
      const id = `ReplayBuffer-LazyTensorStorage-RandomSampler-${capacity}-10000-100-${compiled ? 'True' : 'False'}`;
      return {
        name: `test_rb_extend_sample[${id}]`,
        group: 'buffer',
        note: 'Our buffers have no compiled mode, so True and False are one.',
        rivals: [{ peer: 'torchrl', workload: 'extend_sample', options: { capacity, compiled } }],
        prepare: () => extendingAndSampling(capacity),
      };
    }),
  ),
];

const SCALED_SAMPLERS = {
  uniform: uniform(),
  withoutReplacement: withoutReplacement(),
  prioritized: prioritized(),
  slices: slices({ length: SLICE_LENGTH }),
  prioritizedSlices: slices({ length: SLICE_LENGTH, starts: prioritized() }),
};

/** Prioritized replay beside Tianshou and NumPy, and a draw of 256 small rows from buffers of two sizes. */
export const EXTRA_BUFFER_ROWS: readonly TimedRow[] = [
  ...(['tianshou', 'numpy'] as const).map((peer): TimedRow => ({
    name: `prioritized_sample_update[${peer}-100000-${PRIORITY_BATCH_SIZE}]`,
    group: 'buffer',
    rivals: [{ peer, workload: 'priorities', options: { size: 100_000 } }],
    prepare: () => samplingAndUpdating(100_000),
  })),
  ...Object.entries(SCALED_SAMPLERS).flatMap(([name, sampler]) =>
    [100_000, 1_000_000].map((size): TimedRow => ({
      name: `sample_small_rows[${name}-${size}]`,
      group: 'buffer',
      rivals: [],
      prepare() {
        const isSlices = sampler.name === 'slices';
        const buffer = smallTransitions(size, sampler, name.startsWith('prioritized'), isSlices);
        const options = { batchSize: isSlices ? BATCH_SIZE / SLICE_LENGTH : BATCH_SIZE };
        return { run: () => buffer.sample(options) };
      },
    })),
  ),
];
