import { join } from 'node:path';
import { readStateFile, writeStateFile } from '@rl/tensor/node';
import { differences, plain } from './values.mjs';

/**
 * The case of objects that a user saves with `saveState`. `make` returns them by name as `parts`, and `advance`, which
 * changes them and returns something that depends on their state.
 */
export function snapshotCase(make) {
  async function using(use) {
    const { parts, advance } = await make();
    try {
      return await use(Object.entries(parts), async () => plain(await advance()));
    } finally {
      for (const part of Object.values(parts)) await part.close?.();
    }
  }
  const fileIn = (folder) => join(folder, 'state.safetensors');
  return {
    record: (folder) =>
      using(async (parts, advance) => {
        const first = await advance();
        writeStateFile(fileIn(folder), Object.fromEntries(parts.map(([name, part]) => [name, part.saveState()])));
        const continued = await advance();
        if (differences(first, continued, 1e-2, '').length === 0)
          throw new Error('The case shows nothing of its state.');
        return { continued };
      }),
    open: (folder) =>
      using(async (parts, advance) => {
        const saved = readStateFile(fileIn(folder));
        for (const [name, part] of parts) part.restoreState(saved[name]);
        return { continued: await advance() };
      }),
  };
}
