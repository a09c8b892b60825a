import { UsageError, type Path } from '@rl/tensor';

/** An option that names a key, as a path. */
export function checkKey(where: string, name: string, key: unknown): Path {
  const path: unknown = typeof key === 'string' ? [key] : key;
  if (Array.isArray(path) && path.length > 0 && path.every((part) => typeof part === 'string')) return [...path];
  throw new UsageError(
    `${where}: ${name} must be a key, or a path such as ['next', 'reward']; got ${JSON.stringify(key)}.`,
  );
}
