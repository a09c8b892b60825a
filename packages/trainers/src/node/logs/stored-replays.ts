import fs from 'node:fs';
import { join } from 'node:path';
import { packReplay, reportDataIn, unpackReplay, type PackedReplay, type ReportData } from '@rl/viewer/internal/report';
import type { RunReplay } from '../../run/monitor.js';
import { nearest } from '../../run/replays.js';

/* A run's folder keeps its replays in one place, which is its report. */

export const REPORT = 'report.html';

/** A report is only for looking at, so one that is missing, older or damaged has no replays, and stops nothing. */
function storedIn(directory: string): (PackedReplay & RunReplay)[] {
  try {
    const { replays } = reportDataIn(fs.readFileSync(join(directory, REPORT), 'utf8')) as ReportData;
    return replays
      .filter(({ steps }) => Number.isSafeInteger(steps))
      .map(({ steps, packed }) => ({ steps, packed, replay: unpackReplay(packed) }));
  } catch {
    return [];
  }
}

/**
 * The replays in the report of a run, finished or not: of its start, its middle and its latest policy, in that order.
 * A run has none until its first checkpoint. They need neither the environment's code nor TensorFlow.js.
 */
export function loadReplays(directory: string): RunReplay[] {
  return storedIn(directory).map(({ steps, replay }) => ({ steps, replay }));
}

/** The replays that a run's report shows, and those that it may show once the run has gone further. */
export class StoredReplays {
  /** The earliest first. */
  private kept: PackedReplay[] = [];

  /** The first, the one nearest to the middle, and the last. */
  get shown(): PackedReplay[] {
    const { kept } = this;
    const between = kept.slice(0, -1).filter(({ steps }) => steps > 0);
    const middle = nearest(between, (kept.at(-1)?.steps ?? 0) / 2);
    return kept.filter((replay) => replay.steps === 0 || replay === middle || replay === kept.at(-1));
  }

  /** Takes over those of the folder's report, up to the step that a run goes on from. A new run takes none. */
  resume(directory: string, from: number): void {
    const stored = from === 0 ? [] : storedIn(directory);
    this.kept = stored.filter(({ steps }) => steps <= from).map(({ steps, packed }) => ({ steps, packed }));
  }

  add(recorded: readonly RunReplay[]): void {
    const others = this.kept.filter((old) => !recorded.some(({ steps }) => steps === old.steps));
    const packed = recorded.map(({ steps, replay }) => ({ steps, packed: packReplay(replay) }));
    const all = [...others, ...packed].sort((a, b) => a.steps - b.steps);
    // A long run records at many checkpoints. One in every tenth of the way is enough to find a middle.
    this.kept = [];
    for (const replay of all) {
      const isApart = replay.steps >= 1.1 * (this.kept.at(-1)?.steps ?? 0);
      if (isApart || replay === all.at(-1)) this.kept.push(replay);
    }
  }
}
