import { readFileSync } from 'node:fs';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import { GROUPS, type RowLabel } from './row.js';

/** One peer's time on a row. */
export interface PeerResult {
  readonly peer: string;
  readonly variant?: string;
  readonly medianSeconds: number;
  /** The median, over the rounds, of its time over ours. */
  readonly ratio: number;
  /** The least and the greatest of those ratios. */
  readonly spread: readonly [number, number];
  /** For a training run: the mean over the seeds, and each seed's. */
  readonly returnMean?: number;
  readonly returns?: readonly number[];
}

/** A measured row. `peer`, `peerMedianSeconds` and `ratio` are those of the fastest of `peers`. */
export interface RowResult extends RowLabel {
  readonly medianSeconds: number;
  /** The mean time of a call in each round. */
  readonly seconds: readonly number[];
  readonly peer: string | null;
  readonly peerMedianSeconds: number | null;
  readonly ratio: number | null;
  /** The nearest first. */
  readonly peers: readonly PeerResult[];
  /** For a training run: each seed's. */
  readonly returns?: readonly number[];
  /** For a training run: the environment steps, over the median time. */
  readonly stepsPerSecond?: number;
  /** The rate of its matrix products' operations, over the measured peak of multiply-adds. */
  readonly shareOfPeak?: number;
}

/** A row, a peer, or one peer's side of a row, that gave no time. */
export interface Omission {
  readonly name: string;
  readonly reason: string;
  /** False if this machine only lacks something that the row needs. */
  readonly failed: boolean;
}

/** What `--json` writes. */
export interface Results {
  readonly machine: Readonly<Record<string, string | number>>;
  readonly rows: readonly RowResult[];
  readonly omitted: readonly Omission[];
}

const isTime = (value: unknown): boolean => typeof value === 'number' && value > 0;

const isPeerResult = ({ peer, medianSeconds, ratio, spread }: PeerResult): boolean =>
  typeof peer === 'string' && [medianSeconds, ratio, spread?.[0], spread?.[1]].every(isTime);

/** Reads what `--json` wrote. */
export function readResults(path: string): Results {
  try {
    const { machine = {}, rows, omitted = [] } = JSON.parse(readFileSync(path, 'utf8')) as Results;
    if (!Array.isArray(rows)) throw new Error('it has no rows');
    const whole = (rows as Partial<RowResult>[]).map((row) => ({ seconds: [row.medianSeconds], peers: [], ...row }));
    const damaged = whole.findIndex(
      ({ name, group, medianSeconds, seconds }) =>
        typeof name !== 'string' || !GROUPS.includes(group!) || ![medianSeconds, seconds[0], ...seconds].every(isTime),
    );
    if (damaged >= 0) throw new Error(`row ${damaged + 1} lacks a name, a group or a time`);
    const unpaired = whole.findIndex(({ peers }) => !Array.isArray(peers) || !peers.every(isPeerResult));
    if (unpaired >= 0) throw new Error(`a peer of row ${unpaired + 1} lacks a name, a time, a ratio or a spread`);
    if (!Array.isArray(omitted) || !omitted.every((entry?: Omission) => typeof entry?.name === 'string'))
      throw new Error('omitted is not a list of rows');
    return { machine, rows: whole as RowResult[], omitted };
  } catch (cause) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(cause)}. Make one with: pnpm bench --json FILE`, { cause });
  }
}

/** The rows of several files as one. A later row replaces an earlier one of its name. */
export function joinResults(parts: readonly Results[]): Results {
  const rows = new Map(parts.flatMap((part) => part.rows.map((row) => [row.name, row] as const)));
  const omitted = parts.flatMap((part, i) =>
    part.omitted.filter(({ name }) => !parts.slice(i + 1).some((later) => later.rows.some((row) => row.name === name))),
  );
  const inOrder = [...rows.values()].sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  return { machine: Object.assign({}, ...parts.map(({ machine }) => machine)), rows: inOrder, omitted };
}
