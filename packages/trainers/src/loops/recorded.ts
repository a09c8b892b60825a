import type { Collected } from '@rl/collectors';
import { toUnitActions, type EnvDefinition } from '@rl/envs';
import {
  cast,
  sameSpec,
  TensorDict,
  UsageError,
  type Fields,
  type Infer,
  type LeafSpec,
  type NdArray,
  type Spec,
} from '@rl/tensor';
import { entryAt, formatPath, isFloat, isSpec, leafSpecs, sameShape } from '@rl/tensor/internal';

/** Transitions in order and in the environment's own units, such as what `openDataset` of `@rl/datasets` gives. */
export interface Recorded extends AsyncIterable<TensorDict<unknown>> {
  readonly observation: Spec;
  readonly action: Spec;
  /** The number of transitions. */
  readonly steps: number;
}

/** Some formats record no bounds and no categories; then the shape and the kind of number must agree. */
function agrees(recorded: LeafSpec, wanted: LeafSpec): boolean {
  const isVague = recorded.kind === 'unbounded';
  return isVague
    ? sameShape(recorded.shape, wanted.shape) && isFloat(recorded.dtype) === isFloat(wanted.dtype)
    : sameSpec(recorded, wanted);
}

export function checkRecorded(dataset: Recorded, env: EnvDefinition): void {
  if (!isSpec(dataset?.observation) || !isSpec(dataset.action) || !(Symbol.asyncIterator in dataset)) {
    throw new UsageError('train: the dataset must come from openDataset(), or have its observation, action and steps.');
  }
  if (!(dataset.steps >= 1)) throw new UsageError('train: the dataset holds no step.');
  for (const key of ['observation', 'action'] as const) {
    const [theirs, ours] = [dataset, env].map(
      (specs) => new Map(leafSpecs(specs[key]).map(([path, leaf]) => [formatPath(path), leaf])),
    );
    if (
      theirs.size === ours.size &&
      [...ours].every(([name, leaf]) => theirs.has(name) && agrees(theirs.get(name)!, leaf))
    )
      continue;
    throw new UsageError(`The dataset's ${key} is ${dataset[key]}, but the environment's is ${env[key]}.`);
  }
}

/** The arrays of a spec in its own dtypes. */
function conform(spec: Spec, value: unknown): NdArray | Fields {
  if (spec.kind !== 'composite')
    return (value as NdArray).dtype === spec.dtype ? (value as NdArray) : cast(value as NdArray, spec.dtype);
  return Object.fromEntries(
    Object.entries(spec.entries).map(([key, entry]) => [key, conform(entry, entryAt(value, [key]))]),
  );
}

/** The same transitions as a collector would have given them: in the environment's dtypes, with actions in [−1, 1]. */
export function inUnitActions(dataset: Recorded, env: EnvDefinition): Recorded {
  async function* batches(): AsyncGenerator<TensorDict<unknown>> {
    let rows = 0;
    for await (const batch of dataset as AsyncIterable<TensorDict>) {
      // The buffer has room for `steps` rows, and would drop the first ones in silence.
      if ((rows += batch.size) > dataset.steps)
        throw new UsageError(`train: the dataset holds more than the ${dataset.steps} steps that it declares.`);
      const action = conform(env.action, batch.get('action'));
      // A part that is out of range would pass for another combination of a composite action.
      for (const [path, leaf] of leafSpecs(env.action))
        if (!isFloat(leaf.dtype)) leaf.check(entryAt(action, path), ['dataset', 'action', ...path]);
      const [observation, after] = [['observation'], ['next', 'observation']].map((path) =>
        conform(env.observation, batch.get(path)),
      );
      const next = { ...batch.get('next'), observation: after };
      yield new TensorDict(
        { ...batch.fields, observation, action: toUnitActions(env.action, action as Infer<Spec>), next },
        batch.batchShape,
      );
    }
    if (rows === 0) throw new UsageError(`train: the dataset declares ${dataset.steps} steps, but gave none.`);
  }
  return { observation: env.observation, action: env.action, steps: dataset.steps, [Symbol.asyncIterator]: batches };
}

/** A dataset of one's own may be bare transitions, which do not say which steps follow which. */
function checkPositions({ fields }: TensorDict<Collected>): void {
  const missing = ['streamId', 'stepCount', 'isFirst'].filter((key) => !(key in fields));
  if (missing.length === 0) return;
  throw new UsageError(
    `To learn from sequences, the dataset's rows need ${missing.join(', ')}, as those of openDataset() have.`,
  );
}

/** One pass over the dataset of a run, for its replay buffer. */
export async function* recordedBatches(
  dataset: Recorded,
  { forSequences, signal }: { readonly forSequences: boolean; readonly signal?: AbortSignal },
): AsyncGenerator<TensorDict<Collected>> {
  for await (const batch of dataset as AsyncIterable<TensorDict<Collected>>) {
    signal?.throwIfAborted();
    if (forSequences) checkPositions(batch);
    yield batch;
  }
}
