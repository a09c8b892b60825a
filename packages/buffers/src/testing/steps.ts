import { ndarray, TensorDict, type Fields, type NdArray, type Rng } from '@rl/tensor';

/** One step of an environment. `tag` is unique to it. */
export interface Step {
  readonly tag: number;
  readonly stream: number;
  readonly episode: number;
  readonly step: number;
  readonly done: boolean;
  readonly score: number;
}

export const STACK = 2;

/** Environments that take turns at random, end episodes at random, and are sometimes reset without ending one. */
export function stepSource(rng: Rng, streams: number): () => Step {
  const positions = Array.from({ length: streams }, () => ({ episode: 0, step: 0 }));
  let tag = 0;
  return () => {
    const stream = rng.integer(streams);
    const { episode, step } = positions[stream];
    const done = rng.uniform() < 0.1;
    positions[stream] = done || rng.uniform() < 0.03 ? { episode: episode + 1, step: 0 } : { episode, step: step + 1 };
    return { tag: tag++, stream, episode, step, done, score: rng.integer(4) + Math.floor(tag / 3) };
  };
}

/** The last `STACK` frames of five bytes up to a step, padded by repeating the episode's first. */
const stackAt = ({ stream, episode }: Step, step: number): number[][] =>
  Array.from({ length: STACK }, (_, i) => [stream, episode % 256, Math.max(step - STACK + 1 + i, 0) % 256, 7, 9]);

/** The steps as a batch with every dtype, and with narrow, wide and empty arrays. */
export function batchOf(steps: readonly Step[]): TensorDict {
  const count = steps.length;
  const column = (dtype: NdArray['dtype'], shape: number[], value: (step: Step) => unknown): NdArray =>
    ndarray(steps.map(value).flat(2) as number[], { dtype, shape: [count, ...shape] });
  const fields: Fields = {
    tag: column('int32', [], (step) => step.tag),
    score: column('float32', [1], (step) => step.score),
    streamId: column('float64', [1], (step) => step.stream),
    episodeId: column('float64', [1], (step) => step.episode),
    stepCount: column('float64', [1], (step) => step.step),
    observation: column('uint8', [STACK, 5], (step) => stackAt(step, step.step)),
    'wide/key': column('float32', [41], (step) => new Array(41).fill(step.tag / 2)),
    empty: column('float32', [0, 3], () => []),
    next: {
      observation: column('uint8', [STACK, 5], (step) => stackAt(step, step.step + 1)),
      done: column('bool', [1], (step) => step.done),
    },
  };
  return new TensorDict(fields, [count]);
}

/** Rows that hold only these numbers, under these keys. `done` goes under `next`. */
export function rowsOf(columns: Record<string, readonly number[]>): TensorDict {
  const arrays = Object.entries(columns).map(([key, values]) => {
    return [key === 'done' ? 'next.done' : key, ndarray(values, { dtype: key === 'done' ? 'bool' : 'float64' })];
  });
  return TensorDict.unflatten(Object.fromEntries(arrays), [Object.values(columns)[0].length]);
}

/** The numbers under a key, or under keys joined by dots. */
export function valuesOf(batch: TensorDict<unknown>, key: string): number[] {
  return Array.from(batch.flatten()[key].data);
}
