import { isNdArray, TensorDict, UsageError, zeros } from '@rl/tensor';
import type { Fields, NdArray, Path, Shape, TypedArray } from '@rl/tensor';
import { copyRun, describeArray, entryAt, formatPath, leavesOf, mapFields, sameShape } from '@rl/tensor/internal';

/** One live `[env, ...]` array, and the `[env, time, ...]` array of a batch that records it. */
interface Track {
  readonly from: TypedArray;
  readonly to: TypedArray;
  /** The number of elements in one row. */
  readonly width: number;
}

/** The tracks of one batch, by when they are read. */
export interface Tracks {
  readonly before: readonly Track[];
  readonly after: readonly Track[];
}

/** Copies the live arrays of a step into `[env, time]` batches. */
export class BatchRecorder {
  /** A batch's structure never changes, so one that comes back is matched to the live arrays only once. */
  private readonly known = new WeakMap<object, Tracks>();

  /**
   * @param before - The arrays that a step overwrites, and so are read ahead of it.
   * @param after - The arrays that a step fills.
   */
  constructor(
    private readonly before: Fields,
    private readonly after: Fields,
    private readonly envs: number,
    private readonly time: number,
  ) {}

  allocate(): TensorDict {
    const fields = mapFields({ ...this.before, ...this.after }, (live) => zeros(this.shapeFor(live), live.dtype));
    return new TensorDict(fields as Fields, [this.envs, this.time]);
  }

  /** Throws unless `batch` has exactly the arrays that `allocate` gives. */
  tracksOf(batch: TensorDict<unknown>): Tracks {
    return this.known.get(batch) ?? this.match(batch);
  }

  /** Copies the live arrays into step `step` of their batch. */
  record(tracks: readonly Track[], step: number): void {
    const { envs, time } = this;
    for (let i = 0; i < tracks.length; i++) {
      const { from, to, width } = tracks[i];
      if (width === 1) for (let env = 0; env < envs; env++) to[env * time + step] = from[env];
      else for (let env = 0; env < envs; env++) copyRun(from, env * width, to, (env * time + step) * width, width);
    }
  }

  private match(batch: TensorDict<unknown>): Tracks {
    const refuse = (problem: string): never => {
      throw new UsageError(`collect: ${problem}. Pass back a batch that this collector returned, or none.`);
    };
    if (typeof batch?.leaves !== 'function') refuse('the argument is not a TensorDict');
    const track = ([path, live]: [Path, NdArray]): Track => {
      const array = entryAt(batch.fields, path);
      const wanted = { dtype: live.dtype, shape: this.shapeFor(live) };
      if (!isNdArray(array) || array.dtype !== wanted.dtype || !sameShape(array.shape, wanted.shape)) {
        return refuse(`the batch's ${formatPath(path)} is not ${describeArray(wanted)}`);
      }
      return { from: live.data, to: array.data, width: live.data.length / this.envs };
    };
    const tracks = { before: leavesOf(this.before).map(track), after: leavesOf(this.after).map(track) };
    const extra = batch.leaves().find(([path]) => !entryAt(this.before, path) && !entryAt(this.after, path));
    if (extra !== undefined) refuse(`the batch's ${formatPath(extra[0])} would keep its old values`);
    this.known.set(batch, tracks);
    return tracks;
  }

  private shapeFor(live: NdArray): Shape {
    return [this.envs, this.time, ...live.shape.slice(1)];
  }
}
