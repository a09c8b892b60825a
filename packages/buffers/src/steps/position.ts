import { KEYS, UsageError, type Path } from '@rl/tensor';

/** Where a row stands in its environment's history. */
export type Position = {
  readonly stream: number;
  /** 0 if the rows do not say. */
  readonly episode: number;
  /** Null if the rows do not say. */
  readonly step: number | null;
  readonly startsEpisode: boolean;
  readonly endsEpisode: boolean;
};

/**
 * Whether `later`, the next row to come from the same stream, is the very next step after `earlier`. Slices and n-step
 * windows both ask this, so neither crosses the end of an episode, a reset or a gap.
 */
export function follows(earlier: Position, later: Position): boolean {
  if (earlier.endsEpisode || later.startsEpisode || earlier.episode !== later.episode) return false;
  return earlier.step === null || later.step === earlier.step + 1;
}

type Numbers = ArrayLike<number> | undefined;

const ENDINGS = [KEYS.done, KEYS.terminated, KEYS.truncated];

/** The standard keys that place some rows in time. Any of them may be absent. */
export class Positions {
  readonly streams: Numbers;
  readonly episodes: Numbers;
  readonly steps: Numbers;
  private readonly firsts: Numbers;
  private readonly endings: ArrayLike<number>[];
  private readonly lengths: Numbers;

  constructor(numbers: (path: Path) => Numbers) {
    const keys = [KEYS.streamId, KEYS.episodeId, KEYS.stepCount, KEYS.isFirst, KEYS.stepsToNextObs];
    [this.streams, this.episodes, this.steps, this.firsts, this.lengths] = keys.map((key) => numbers([key]));
    this.endings = ENDINGS.map((key) => numbers([KEYS.next, key])).filter((flags) => flags !== undefined);
  }

  /** Throws if an id or a counter is not a finite number. */
  check(where: string): this {
    const named = { [KEYS.streamId]: this.streams, [KEYS.episodeId]: this.episodes, [KEYS.stepCount]: this.steps };
    for (const [key, values = []] of Object.entries(named)) {
      for (let row = 0; row < values.length; row++) {
        if (!Number.isFinite(values[row])) throw new UsageError(`${where}: ${key} is ${values[row]} in row ${row}.`);
      }
    }
    return this;
  }

  /** @param stream - What to take for the stream if the rows have no `streamId`. */
  at(row: number, stream: number): Position {
    // The flags of an n-step row are those of its window's last step, which is its own only if the length is 1.
    const ownFlags = !this.lengths || this.lengths[row] === 1;
    return {
      stream: this.streams ? this.streams[row] : stream,
      episode: this.episodes ? this.episodes[row] : 0,
      step: this.steps ? this.steps[row] : null,
      startsEpisode: this.firsts !== undefined && this.firsts[row] !== 0,
      endsEpisode: ownFlags && this.endings.some((flags) => flags[row] !== 0),
    };
  }
}
