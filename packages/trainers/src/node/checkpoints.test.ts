import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { afterAll, afterEach, expect, jest, test } from '@jest/globals';
import { inMemory, replayBuffer } from '@rl/buffers';
import { useRuntime } from '@rl/runtime';
import { assertEqual, encodeState, ndarray, Rng, TensorDict, UsageError, zeros } from '@rl/tensor';
import { ppo, train } from '../index.js';
import { claimRunFolder, loadBestPolicy } from '../node.js';
import { echo, TINY } from '../testing/tasks.js';
import { readCheckpointFile, writeCheckpointFile } from './checkpoint-file.js';

const root = fs.mkdtempSync(join(tmpdir(), 'rl-checkpoints-'));
const fresh = () => fs.mkdtempSync(join(root, 'case-'));
afterAll(() => fs.rmSync(root, { recursive: true }));
afterEach(() => jest.restoreAllMocks());

const counting = (length, from = 0) => ndarray(Float32Array.from({ length }, (_, i) => from + i));
const checkpointAt = (steps) => ({ steps, parts: { small: counting(3, steps), large: [counting(20_000, steps), -0] } });
const namesIn = (directory) => fs.readdirSync(join(directory, 'checkpoints')).sort();
const fileOf = (directory, steps) => join(directory, 'checkpoints', `step-${steps}.checkpoint`);

/** A run that was stopped after these checkpoints. */
function stopped(...steps) {
  using folder = claimRunFolder(fresh());
  for (const step of steps) folder.checkpoints.save(checkpointAt(step));
  return folder.directory;
}

function load(directory) {
  using folder = claimRunFolder(directory, { resume: true });
  const warnings = [];
  return { steps: folder.checkpoints.load((message) => warnings.push(message))?.steps, warnings };
}

function rewrite(path, change) {
  const bytes = fs.readFileSync(path);
  fs.writeFileSync(path, change(bytes) ?? bytes);
}

test('a checkpoint comes back as it was, and the last two are kept', () => {
  const directory = stopped(9, 10, 100);
  expect(namesIn(directory)).toEqual(['step-10.checkpoint', 'step-100.checkpoint']);
  expect(encodeState(readCheckpointFile(fileOf(directory, 100)))).toEqual(encodeState(checkpointAt(100)));
  expect(load(directory)).toEqual({ steps: 100, warnings: [] });
  expect(load(fresh()).steps).toBeUndefined();
});

test('a file with any bit changed, or cut anywhere, is named, and the one before it is used', () => {
  const [directory, rng] = [stopped(1, 2), new Rng(0)];
  const [path, whole] = [fileOf(directory, 2), fs.readFileSync(fileOf(directory, 2))];
  const ends = Array.from({ length: 20 }, (_, i) => [i, whole.length - 1 - i]).flat();
  for (const at of [...ends, ...Array.from({ length: 20 }, () => rng.integer(whole.length))]) {
    const flipped = Buffer.from(whole);
    flipped[at] ^= 1 << rng.integer(8);
    for (const bytes of [flipped, whole.subarray(0, at)]) {
      fs.writeFileSync(path, bytes);
      const { steps, warnings } = load(directory);
      expect([steps, warnings]).toEqual([1, [expect.stringContaining(`${path} is damaged`)]]);
    }
  }
  expect(namesIn(directory)).toEqual(['step-1.checkpoint', 'step-2.checkpoint.damaged']);
});

test('with no whole checkpoint the run is refused, and nothing is deleted', () => {
  const directory = stopped(1, 2);
  for (const steps of [1, 2]) fs.truncateSync(fileOf(directory, steps), 100);
  expect(() => load(directory)).toThrow(
    /step-2.checkpoint is damaged.*step-1.checkpoint is damaged.*No checkpoint is whole/,
  );
  expect(namesIn(directory)).toHaveLength(2);
});

test('a checkpoint of a newer format is refused, not passed over', () => {
  const directory = stopped(1, 2);
  rewrite(fileOf(directory, 2), (bytes) => {
    bytes.write('rl.checkpoint 7');
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  });
  expect(() => load(directory)).toThrow(UsageError);
  expect(() => load(directory)).toThrow(
    'step-2.checkpoint has format version 7, but this release reads 2. Upgrade rl.',
  );
});

test.each([0, 1, 2, 3, 4])('a disk that is full after %i writes leaves the earlier checkpoints whole', (room) => {
  const directory = stopped(1, 2);
  const folder = claimRunFolder(directory, { resume: true });
  const { writeFileSync } = fs;
  jest.spyOn(fs, 'writeFileSync').mockImplementation((file, bytes) => {
    if (room-- > 0) return writeFileSync(file, bytes);
    writeFileSync(file, bytes.subarray(0, 2));
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  });
  expect(() => folder.checkpoints.save(checkpointAt(3))).toThrow('ENOSPC');
  jest.restoreAllMocks();
  folder.close();
  expect(namesIn(directory)).toEqual(['step-1.checkpoint', 'step-2.checkpoint']);
  expect(load(directory)).toEqual({ steps: 2, warnings: [] });
});

test('what a killed process was writing is deleted', () => {
  const directory = stopped(1);
  for (const path of [fileOf(directory, 2), join(directory, 'best.safetensors')])
    fs.writeFileSync(`${path}.${randomUUID()}.tmp`, 'rl');
  fs.writeFileSync(join(directory, 'best.safetensors.tmp'), 'mine');
  expect(load(directory)).toEqual({ steps: 1, warnings: [] });
  expect(fs.readdirSync(directory, { recursive: true }).filter((name) => name.endsWith('.tmp'))).toEqual([
    'best.safetensors.tmp',
  ]);
});

test('checkpoints without their run.json are not taken for those of a new run', () => {
  const directory = stopped(1);
  fs.rmSync(join(directory, 'run.json'));
  expect(() => claimRunFolder(directory)).toThrow('checkpoints of another run');
});

test.each([[undefined], [{ stack: 2 }]])(
  'a buffer with the frames %j is written and read in small pieces',
  (frames) => {
    const [rows, width] = [300, 2 * 2 ** 15];
    const make = () => replayBuffer({ storage: inMemory({ capacity: rows, frames }), rng: new Rng(0) });
    const [full, restored, path] = [make(), make(), join(fresh(), 'file')];
    const observation = zeros([rows, 2, width / 2], 'uint8');
    for (let frame = 0; frame < 2 * rows; frame++) observation.data.set([frame % 256, frame >> 8], (frame * width) / 2);
    full.extend(new TensorDict({ observation, next: { observation } }, [rows]));
    const write = jest.spyOn(fs, 'writeFileSync');
    writeCheckpointFile(path, full.saveState({ lazy: true }));
    const largest = Math.max(...write.mock.calls.map(([, bytes]) => bytes.buffer.byteLength));
    expect(largest).toBeLessThanOrEqual(2 ** 23);
    restored.restoreState(readCheckpointFile(path));
    expect(Buffer.compare(restored.get(restored.ids()).fields.next.observation.data, observation.data)).toBe(0);
    assertEqual(restored.sample({ batchSize: 1 }).batch, full.sample({ batchSize: 1 }).batch);
  },
);

test('the best policy outlasts a worse one, also in a later process', async () => {
  await useRuntime('wasm');
  const directory = stopped(1);
  const agent = await train({ algorithm: ppo(TINY.ppo), env: echo, steps: 16, episodes: 1 });
  expect(() => loadBestPolicy(directory)).toThrow('has no best policy');
  for (const returns of [[-3, 5, 4], [4.5], [5, 1]]) {
    using folder = claimRunFolder(directory, { resume: true });
    folder.checkpoints.load(() => {});
    for (const recentReturn of returns)
      folder.checkpoints.offer({ steps: returns.length, recentReturn, policy: () => agent.policy });
    expect(loadBestPolicy(directory)).toMatchObject({ steps: returns[0] === 5 ? 2 : 3, recentReturn: 5 });
  }
  for (const [steps, rating, recentReturn] of [
    [7, 90, -1],
    [8, 80, 99],
  ]) {
    using folder = claimRunFolder(directory, { resume: true });
    folder.checkpoints.load(() => {});
    folder.checkpoints.offer({ steps, rating, recentReturn, policy: () => agent.policy });
    expect(loadBestPolicy(directory)).toMatchObject({ steps: 7, rating: 90 });
  }
  claimRunFolder(directory, { resume: true }).save(agent);
  expect(fs.readdirSync(directory).sort()).toEqual(['best.safetensors', 'policy.safetensors', 'run.json']);
  expect(() => claimRunFolder(directory, { resume: true })).toThrow('never overwritten');
});
