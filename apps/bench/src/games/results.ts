import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '@rl/tensor';
import type { Baselines } from './play.js';

/** What was asked for. Two runs with equal requests are the same run. */
export interface RunRequest {
  /** The task's name. */
  readonly game: string;
  readonly seed: number;
  /** Null leaves the choice to the run. */
  readonly algorithm: string | null;
  /** Further flags of `rl train`. */
  readonly flags: readonly string[];
  readonly episodes: number;
}

/** One line of the results file. */
export interface GameResult extends Baselines {
  readonly request: RunRequest;
  /** 0 for random play, and 1 for the script or the threshold. */
  readonly score: number;
  readonly exportedReturn: number;
  /** By the run's own evaluation. */
  readonly evaluatedReturn: number;
  readonly steps: number;
  /** Of the whole `rl train` process. */
  readonly wallSeconds: number;
  readonly peakMegabytes: number;
  /** Why the run stopped. */
  readonly ending: string;
  /** What the run chose, and why. */
  readonly choices: unknown;
  /** All its settings. */
  readonly config: unknown;
  readonly playSeconds: number;
  readonly folder: string;
}

/** A file with one line of JSON for each finished run. */
export class ResultsFile {
  private readonly results: GameResult[];

  constructor(private readonly path: string) {
    const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
    this.results = lines.flatMap((line, index) => {
      try {
        return line.trim() === '' ? [] : [JSON.parse(line) as GameResult];
      } catch (cause) {
        throw new UsageError(`Line ${index + 1} of ${path} is not JSON. Delete it to repeat that run.`, { cause });
      }
    });
  }

  find(request: RunRequest): GameResult | undefined {
    return this.results.find((result) => isDeepStrictEqual(result.request, request));
  }

  add(result: GameResult): void {
    appendFileSync(this.path, `${JSON.stringify(result)}\n`);
    this.results.push(result);
  }
}
