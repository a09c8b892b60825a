// Replay buffers, as snapshots and as folders.
import { join } from 'node:path';
import * as buffers from '@rl/buffers';
import { onDisk } from '@rl/buffers/node';
import { ndarray, Rng, TensorDict } from '@rl/tensor';
import { snapshotCase } from './snapshot.mjs';
import { plain, times } from './values.mjs';

const { inList, inMemory, keepBest, nStepWindow, prioritized, replayBuffer, slices, withoutReplacement } = buffers;
const capacity = 6;
const frames = { key: 'observation', stack: 2 };

/** `count` steps of one environment, whose episodes last 5, with arrays of every dtype. */
function stepsFrom(first, count) {
  const column = (dtype, valueAt) =>
    ndarray(
      times(count, (i) => valueAt(first + i)),
      { dtype },
    );
  const stack = (t) => [t, t + 1].map((frame) => [[frame, 255 - frame]]);
  const done = column('bool', (t) => [t % 5 === 4]);
  const fields = {
    observation: column('uint8', stack),
    action: column('int32', (t) => -t),
    score: column('float64', (t) => [((7 * t) % 11) / 10]),
    episodeId: column('float64', (t) => [Math.floor(t / 5)]),
    next: { observation: column('uint8', (t) => stack(t + 1)), reward: column('float32', (t) => [t / 4]), done },
  };
  return new TensorDict(fields, [count]);
}

function contentsOf(buffer, hasPriorities) {
  const ids = buffer.ids();
  return plain({ ids, rows: buffer.get(ids), priorities: hasPriorities ? buffer.priorities(ids).priority : null });
}

function snapshotOf(optionsOf, hasPriorities = false) {
  return snapshotCase(() => {
    const [buffer, rng] = [replayBuffer({ ...optionsOf(), batchSize: 4, rng: new Rng(1) }), new Rng(2)];
    const advance = () => {
      const before = buffer.size > 0 ? contentsOf(buffer, hasPriorities) : null;
      buffer.extend(stepsFrom(rng.integer(200), before ? 2 : capacity + 2));
      const { ids, weights } = buffer.sample();
      const sampled = plain({ ids, weights });
      if (hasPriorities)
        buffer.updatePriorities(
          buffer.ids(),
          times(capacity, () => rng.uniform(0, 3)),
        );
      return { before, sampled, ids: buffer.ids() };
    };
    return { parts: { buffer, rng }, advance };
  });
}

function window() {
  const [part, rng] = [nStepWindow({ steps: 3, gamma: 0.5 }), new Rng(1)];
  const advance = () => {
    const steps = stepsFrom(part.size === 0 ? 0 : 3, 3);
    return part.push(
      new TensorDict(
        { ...steps.fields, streamId: ndarray([[0], [0], [0]]), noise: ndarray(times(3, () => rng.uniform())) },
        [3],
      ),
    );
  };
  return { parts: { window: part, rng }, advance };
}

/** A buffer on disk that has wrapped. It is opened with each kind of access, and then takes more rows. */
function folderOf(options) {
  const bufferOn = (storage) => replayBuffer({ storage, sampler: prioritized(), rng: new Rng(1) });
  const goOn = (buffer) => (buffer.extend(stepsFrom(20, 2)), contentsOf(buffer, true));
  function fill(storage) {
    const buffer = bufferOn(storage);
    for (const first of [0, 4]) buffer.extend(stepsFrom(first, 4), { priorities: [1, 2, 0.5, 3 + first] });
    return buffer;
  }
  function closing(buffer, use) {
    try {
      return use(buffer);
    } finally {
      buffer.close();
    }
  }
  return {
    record(folder) {
      fill(onDisk({ path: join(folder, 'buffer'), capacity, ...options })).close();
      return closing(fill(inMemory({ capacity })), (twin) => {
        const contents = contentsOf(twin, true);
        return { held: { auto: contents, positional: contents }, continued: goOn(twin) };
      });
    },
    open(folder) {
      const reopened = (access, use) =>
        closing(bufferOn(onDisk({ path: join(folder, 'buffer'), resume: true, access })), use);
      const [auto, positional] = ['auto', 'positional'].map((access) =>
        reopened(access, (buffer) => contentsOf(buffer, true)),
      );
      return { held: { auto, positional }, continued: reopened('auto', goOn) };
    },
  };
}

export const BUFFER_CASES = {
  'buffer-prioritized': snapshotOf(() => ({ storage: inMemory({ capacity, frames }), sampler: prioritized() }), true),
  'buffer-slices': snapshotOf(() => ({ storage: inMemory({ capacity }), sampler: slices({ length: 2 }) })),
  'buffer-keep-best': snapshotOf(() => ({ storage: inMemory({ capacity }), writer: keepBest({ key: 'score' }) })),
  'buffer-list': snapshotOf(() => ({ storage: inList({ capacity, stack: true }), sampler: withoutReplacement() })),
  'buffer-window': snapshotCase(window),
  'disk-buffer': folderOf({}),
  'disk-buffer-frames': folderOf({ frames }),
};
