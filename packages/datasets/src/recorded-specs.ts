import { decodeState, encodeState, specFromState, specToState, UsageError, type Spec } from '@rl/tensor';
import { formatPath, StateReader } from '@rl/tensor/internal';

/** What a recording knows beside its arrays. */
export interface RecordedSpecs {
  readonly observation: Spec;
  readonly action: Spec;
  readonly envId?: string;
}

/** The member of an `.npz` file that holds them, as a state file. NumPy passes over it. */
export const SPECS_MEMBER = 'specs.safetensors';

export function encodeSpecs({ observation, action, envId }: RecordedSpecs): Uint8Array {
  return encodeState({ observation: specToState(observation), action: specToState(action), envId: envId ?? null });
}

export function decodeSpecs(bytes: Uint8Array): RecordedSpecs {
  const saved = new StateReader('a recording', decodeState(bytes));
  const [observation, action] = ['observation', 'action'].map((key) => specFromState(saved.record(key)));
  return { observation, action, envId: saved.value('envId') === null ? undefined : saved.string('envId') };
}

/** Refuses keys that cannot name an array in a file, whose levels are joined by slashes. */
export function checkKeys(where: string, spec: Spec, path: string[]): void {
  if (spec.kind !== 'composite') return;
  const keys = Object.keys(spec.entries);
  if (keys.length === 0 || keys.some((key) => /^\.?$|[/\0]/.test(key)))
    throw new UsageError(
      `${where}: ${formatPath(path)} needs keys that can name an array: not empty, and with no slash.`,
    );
  for (const key of keys) checkKeys(where, spec.entries[key], [...path, key]);
}
