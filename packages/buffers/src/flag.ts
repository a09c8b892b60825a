import { UsageError } from '@rl/tensor';

/** An option that is true or false, and false by default. */
export function checkFlag(where: string, name: string, value: unknown = false): boolean {
  if (typeof value === 'boolean') return value;
  throw new UsageError(`${where}: ${name} must be true or false; got ${JSON.stringify(value)}.`);
}
