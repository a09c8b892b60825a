import { isNdArray, KEYS, UsageError, type DType, type NdArray, type Path, type Shape, type Spec } from '@rl/tensor';
import type { TensorDict, TypedArray } from '@rl/tensor';
import { allocate, describeArray, entryAt, formatPath, leafSpecs, sameShape, sizeOf } from '@rl/tensor/internal';

/** A whole episode of T steps, by Minari's keys. There are T + 1 observations. */
export type Episode = ReadonlyMap<string, NdArray>;

/** One array of an episode, and where a transition has it. */
interface Column {
  readonly key: string;
  readonly path: Path;
  readonly dtype: DType;
  /** Of one step: in the file, and in a transition. */
  readonly shape: Shape;
  readonly rowShape: Shape;
}

/** The steps so far of one stream's episode: for each column, its rows. */
type Draft = TypedArray[][];

const WHERE = 'MinariWriter.write';

/** Sorts transitions from any number of environments into whole episodes. */
export class EpisodeAssembler {
  /** The observations come first. */
  private readonly columns: readonly Column[];
  private readonly observationCount: number;
  private readonly drafts = new Map<number, Draft>();

  constructor(observation: Spec, action: Spec) {
    const columnsOf = (key: string, root: Path, spec: Spec): Column[] =>
      leafSpecs(spec).map(([path, { dtype, shape }]) => {
        return { key: [key, ...path].join('/'), path: [...root, ...path], dtype, shape, rowShape: shape };
      });
    const scalar = (key: string, name: string, dtype: DType): Column => {
      return { key, path: [KEYS.next, name], dtype, shape: [], rowShape: [1] };
    };
    const observations = columnsOf('observations', [KEYS.next, KEYS.observation], observation);
    this.observationCount = observations.length;
    this.columns = [
      ...observations,
      ...columnsOf('actions', [KEYS.action], action),
      scalar('rewards', KEYS.reward, 'float32'),
      scalar('terminations', KEYS.terminated, 'bool'),
      scalar('truncations', KEYS.truncated, 'bool'),
    ];
  }

  /** Takes a batch in, and returns the episodes that it completes. A bad batch changes nothing. */
  push(batch: TensorDict<unknown>): Episode[] {
    if (!Array.isArray(batch?.batchShape)) throw new UsageError(`${WHERE}: give a TensorDict of transitions.`);
    const rowsOf = ({ path, dtype, rowShape }: Column): ((row: number) => TypedArray) => {
      const wanted = { dtype, shape: [...batch.batchShape, ...rowShape] };
      const array = entryAt(batch.fields, path);
      if (!isNdArray(array) || array.dtype !== dtype || !sameShape(array.shape, wanted.shape)) {
        const found = isNdArray(array) ? describeArray(array) : 'missing';
        throw new UsageError(`${WHERE}: ${formatPath(path)} is ${found}, but must be ${describeArray(wanted)}.`);
      }
      const [copy, width] = [array.data.slice(), sizeOf(rowShape)];
      return (row) => copy.subarray(row * width, (row + 1) * width);
    };
    const after = this.columns.map(rowsOf);
    const before = this.columns
      .slice(0, this.observationCount)
      .map((column) => rowsOf({ ...column, path: column.path.slice(1) }));
    const [streams, firsts] = [KEYS.streamId, KEYS.isFirst].map(
      (key) => (entryAt(batch.fields, [key]) as NdArray | undefined)?.data,
    );
    const streamOf = (row: number): number => streams?.[row] ?? Math.floor(row / (batch.batchShape.at(-1) ?? 1));
    const ends = (row: number): boolean => after.slice(-2).some((flag) => flag(row)[0] === 1);
    const rows = sizeOf(batch.batchShape);

    // Minari keeps one observation between two steps, so the two copies that transitions have must agree.
    const latest = new Map([...this.drafts].map(([stream, draft]) => [stream, draft.map((column) => column.at(-1)!)]));
    for (let row = 0; row < rows; row++) {
      const expected = firsts?.[row] ? undefined : latest.get(streamOf(row));
      if (
        expected &&
        before.some((at, i) => at(row).some((value: number, k: number) => !Object.is(value, expected[i][k])))
      ) {
        throw new UsageError(
          `${WHERE}: the observation of row ${row} is not the next observation of the step before it. ` +
            'Give single steps in order, as [env, time] or with streamId.',
        );
      }
      if (ends(row)) latest.delete(streamOf(row));
      else
        latest.set(
          streamOf(row),
          after.slice(0, this.observationCount).map((at) => at(row)),
        );
    }

    const episodes = [];
    for (let row = 0; row < rows; row++) {
      const stream = streamOf(row);
      if (firsts?.[row] && this.drafts.has(stream)) episodes.push(this.finish(stream));
      if (!this.drafts.has(stream))
        this.drafts.set(
          stream,
          after.map((_, i) => (i < before.length ? [before[i](row)] : [])),
        );
      this.drafts.get(stream)!.forEach((column, i) => column.push(after[i](row)));
      if (ends(row)) episodes.push(this.finish(stream));
    }
    return episodes;
  }

  /** Ends the episodes that are still running, as truncated. */
  finishAll(): Episode[] {
    return [...this.drafts.keys()].map((stream) => this.finish(stream));
  }

  private finish(stream: number): Episode {
    const draft = this.drafts.get(stream)!;
    this.drafts.delete(stream);
    const arrays = this.columns.map(({ key, dtype, shape }, i): [string, NdArray] => {
      const data = allocate(dtype, draft[i].length * sizeOf(shape));
      draft[i].forEach((row, step) => data.set(row, step * row.length));
      return [key, { shape: [draft[i].length, ...shape], dtype, data }];
    });
    const [terminations, truncations] = arrays.slice(-2).map(([, { data }]) => data);
    if (terminations.at(-1) === 0) truncations[truncations.length - 1] = 1;
    return new Map(arrays);
  }
}
