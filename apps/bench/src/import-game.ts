import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';

export const isModulePath = (name: string): boolean => /\.m?[jt]s$/.test(name);

/** As under `rl train`, the module need not have installed the packages that it imports. */
export async function importGame(path: string): Promise<Record<string, unknown>> {
  if (!existsSync(path)) throw new UsageError(`There is no module at ${path}.`);
  const { createJiti } = await import('jiti');
  const alias = Object.fromEntries(
    ['@rl/envs', '@rl/tensor'].map((name) => [name, fileURLToPath(import.meta.resolve(name))]),
  );
  try {
    return await createJiti(import.meta.url, { alias, fsCache: false, interopDefault: false }).import(path);
  } catch (cause) {
    throw new UsageError(`Cannot load ${path}: ${messageOf(cause)}`, { cause });
  }
}
