import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { afterAll, beforeAll } from '@jest/globals';
import { TensorDict, type Fields, type Spec } from '@rl/tensor';
import { ndarray, type Rng } from '@rl/tensor';
import { openDataset, type OpenDatasetOptions } from '../node.js';

/** A new folder, which exists while the file's tests run. */
export function scratchFolder(): string {
  const folder = join(tmpdir(), `rl-datasets-${randomUUID()}`);
  beforeAll(() => mkdirSync(folder));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Every row of a dataset, as numbers under joined keys. */
export async function readAll(
  path: string,
  batchSize?: number,
  options?: OpenDatasetOptions,
): Promise<Record<string, number[]>> {
  const dataset = await openDataset(path, options);
  try {
    const batches = [];
    for await (const batch of dataset.batches({ batchSize })) batches.push(batch);
    const rows = batches.reduce((sum, batch) => sum + batch.size, 0);
    if (rows !== dataset.steps) throw new Error(`It gave ${rows} rows, but promised ${dataset.steps}.`);
    return rows === 0 ? {} : numbersOf(TensorDict.concatenate(batches));
  } finally {
    dataset.close();
  }
}

export function numbersOf(batch: TensorDict<unknown>): Record<string, number[]> {
  return Object.fromEntries(Object.entries(batch.flatten()).map(([key, { data }]) => [key, Array.from(data)]));
}

/** Random transitions that make up one episode. */
export function randomEpisode(observation: Spec, action: Spec, length: number, ending: string, rng: Rng): TensorDict {
  const seen = new TensorDict({ observation: observation.sample(rng, [length + 1]) }, [length + 1]);
  const column = (last: boolean) =>
    ndarray(
      Array.from({ length }, (_, t) => [last && t === length - 1]),
      { dtype: 'bool' },
    );
  const reward = ndarray(Array.from({ length }, () => [rng.normal()]));
  const next = {
    ...seen.slice(1).fields,
    reward,
    terminated: column(ending === 'terminated'),
    truncated: column(ending === 'truncated'),
  };
  return new TensorDict<Fields>({ ...seen.slice(0, length).fields, action: action.sample(rng, [length]), next }, [
    length,
  ]);
}

/** An `.npy` file with any header. */
export function npy(description: string, shape: string, data: ArrayBufferView, isFortran = false): Buffer {
  const header = `{'descr': '${description}', 'fortran_order': ${isFortran ? 'True' : 'False'}, 'shape': (${shape}), }\n`;
  return Buffer.concat([
    Buffer.from('\x93NUMPY\x01\x00', 'latin1'),
    Buffer.of(header.length, 0),
    Buffer.from(header),
    Buffer.from(data.buffer),
  ]);
}

/** Writes a compressed `.npz`. `sizes` makes the archive lie about the size of a member. */
export function writeNpz(path: string, members: Record<string, Buffer>, sizes: Record<string, number> = {}): string {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const halves = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);
  let [body, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [key, bytes] of Object.entries(members)) {
    const [name, packed] = [Buffer.from(`${key}.npy`), deflateRawSync(bytes)];
    const shared = [
      halves(20, 0, 8, 0, 0),
      words(crc32(bytes), packed.length, sizes[key] ?? bytes.length),
      halves(name.length, 0),
    ];
    directory = Buffer.concat([
      directory,
      words(0x02014b50),
      halves(20),
      ...shared,
      halves(0, 0, 0),
      words(0, body.length),
      name,
    ]);
    body = Buffer.concat([body, words(0x04034b50), ...shared, name, packed]);
  }
  const count = Object.keys(members).length;
  writeFileSync(
    path,
    Buffer.concat([
      body,
      directory,
      words(0x06054b50),
      halves(0, 0, count, count),
      words(directory.length, body.length),
      halves(0),
    ]),
  );
  return path;
}
