import { UsageError } from '@rl/tensor';
import { flagFor } from './assignments.js';
import type { Settings } from './config.js';
import type { TrustFlags } from './trust.js';

/** Refuses a flag that a new run or sweep would ignore. */
export function checkStartable(flags: TrustFlags & { readonly config?: string; readonly from?: string }): void {
  const { env, module, trust, config, from } = flags;
  if (env !== undefined)
    throw new UsageError('--env is for --resume. Give the environment as an argument, as in: rl train ./game.ts');
  if (module !== undefined) throw new UsageError('--module has no effect without --resume.');
  if (trust && config === undefined && from === undefined)
    throw new UsageError('--trust has no effect without --resume, --from or --config.');
}

/** Refuses an argument or a flag that `--resume` would ignore. */
export function checkResumable(what: string, given: Settings, free: readonly string[]): void {
  const fixed = Object.keys(given).find((key) => given[key] !== undefined && !free.includes(key));
  if (fixed !== undefined) {
    const name = fixed === 'algorithm' ? 'an algorithm or an environment' : flagFor(fixed);
    throw new UsageError(`--resume goes on with the ${what}'s own settings, so it cannot take ${name}.`);
  }
}
