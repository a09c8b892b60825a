import { KEYS, UsageError, type Fields, type State, type TensorDict, type TypedArray } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { Layout } from '../columns/layout.js';
import { follows, Positions, type Position } from './position.js';
import { streamsByAxis } from './windows.js';

/** Consecutive steps of one environment: the first `length` rows of some flat columns. */
export interface Episode {
  readonly data: readonly TypedArray[];
  readonly length: number;
}

interface Running extends Episode {
  readonly room: number;
  readonly latest: Position;
}

/** Keeps a copy of each environment's steps until its episode is over. */
export class HeldEpisodes {
  private readonly running = new Map<number, Running>();

  /** @param longest - An episode of this many steps counts as over. */
  constructor(
    private readonly where: string,
    readonly layout: Layout,
    private readonly longest: number,
  ) {}

  /** The inverse of {@link toState}. */
  static ofState(where: string, state: State, longest: number): HeldEpisodes {
    const saved = new StateReader(where, state, ['layout', 'episodes']);
    const held = new HeldEpisodes(where, Layout.ofState(where, saved.list('layout')), longest);
    for (const entry of saved.list('episodes')) {
      const episode = new StateReader(where, entry, ['stream', 'length', 'rows']);
      const length = episode.counter('length');
      const data = held.layout.dataOf(`Saved state of ${where}`, episode.record('rows') as Fields, [length]);
      held.addRows(data, new Float64Array(length).fill(episode.number('stream')));
    }
    return held;
  }

  /** Takes the next steps, and returns the episodes that they end or break off. */
  add({ fields, batchShape, size }: TensorDict<unknown>): Episode[] {
    if (batchShape.length === 1 && this.layout.columnOf([KEYS.streamId]) === undefined) {
      throw new UsageError(
        `${this.where}: one batch axis could be time or environments. Give [env, time], or add streamId.`,
      );
    }
    return this.addRows(this.layout.dataOf(this.where, fields, batchShape), streamsByAxis(batchShape, size));
  }

  /** The episodes that are not over yet. */
  get unfinished(): Episode[] {
    return [...this.running.values()];
  }

  toState(): State {
    const { layout } = this;
    const episodes = [...this.running].map(([stream, { data, length }]) => {
      const used = data.map((column, i) => column.slice(0, length * layout.types[i].width));
      return { stream, length, rows: layout.batchOf(used, [length]).fields };
    });
    return { layout: layout.toState(), episodes };
  }

  private addRows(data: readonly TypedArray[], streams: Float64Array): Episode[] {
    const positions = new Positions((path) => data[this.layout.scalarColumnOf(path) ?? -1]).check(this.where);
    const over: Episode[] = [];
    const release = (stream: number): void => {
      over.push(this.running.get(stream)!);
      this.running.delete(stream);
    };
    for (let row = 0; row < streams.length; row++) {
      const position = positions.at(row, streams[row]);
      const earlier = this.running.get(position.stream);
      if (earlier && !follows(earlier.latest, position)) release(position.stream);
      if (this.append(data, row, position) >= this.longest || position.endsEpisode) release(position.stream);
    }
    return over;
  }

  /** Returns the episode's new length. */
  private append(from: readonly TypedArray[], row: number, latest: Position): number {
    const { data: before = [], length = 0, room: roomBefore = 0 } = this.running.get(latest.stream) ?? {};
    const room = length < roomBefore ? roomBefore : Math.max(2 * length, 8);
    const data = room === roomBefore ? before : this.layout.allocate(room);
    this.layout.types.forEach(({ width }, i) => {
      if (data !== before && length > 0) data[i].set(before[i]);
      data[i].set(from[i].subarray(row * width, (row + 1) * width), length * width);
    });
    this.running.set(latest.stream, { data, length: length + 1, room, latest });
    return length + 1;
  }
}
