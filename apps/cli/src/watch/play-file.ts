import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { playRecorder, type PlayRecorder } from '@rl/datasets/recorder';
import type { EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { leafSpecs } from '@rl/tensor/internal';
import { ignoringFileErrors, lstatIfPresent, replaceFile, withFiles } from '@rl/tensor/internal/node';
import { referenceFrom } from '../load-env.js';
import { commandLine } from '../shell.js';
import type { Opening } from './messages.js';
import type { SavedPlay } from './protocol.js';

/** The play is saved once the person has rested for this long, so closing the page loses none of it. */
const REST_MS = 1000;
/** The numbers of all observations, which are held in memory. */
const MOST_NUMBERS = 30_000_000;

/** What a person plays, as a dataset in a new file of the run's folder. */
export class PlayFile {
  private readonly recorder: PlayRecorder;
  private readonly mostSteps: number;
  private path?: string;
  private savedSteps = 0;
  private player?: object;
  private timer?: NodeJS.Timeout;

  constructor(
    { observation, action }: EnvDefinition,
    private readonly run: Opening,
  ) {
    this.recorder = playRecorder({ observation, action });
    this.mostSteps = MOST_NUMBERS / leafSpecs(observation).reduce((sum, [, { size }]) => sum + size, 0);
  }

  /** The recorder, ready for the step that follows an observation. Another game than the last begins an episode. */
  recorderFor(game: object, observation: unknown): PlayRecorder {
    if (this.recorder.steps >= this.mostSteps) throw new UsageError('This dataset is full. Begin a new one.');
    if (game !== this.player) this.recorder.begin(observation);
    this.player = game;
    clearTimeout(this.timer);
    // The page hears of a fault when it asks for the file.
    this.timer = setTimeout(() => ignoringFileErrors(() => this.save()), REST_MS).unref();
    return this.recorder;
  }

  /** Writes all the play so far, if there has been any. */
  save(): SavedPlay | undefined {
    const { steps, episodes } = this.recorder;
    if (steps === 0) return undefined;
    const path = (this.path ??= this.claimName());
    if (steps > this.savedSteps) replaceFile(path, this.recorder.toNpz());
    this.savedSteps = steps;
    const { envName, envOptions } = this.run;
    const options = Object.entries(envOptions).flatMap(([key, value]) => [
      '--set',
      `env.${key}=${JSON.stringify(value)}`,
    ]);
    const command = commandLine(['train', 'bc', referenceFrom('.', envName), ...options, '--dataset', path]);
    return { path, steps, episodes, command };
  }

  private claimName(): string {
    for (let number = 1; ; number++) {
      const path = join(this.run.directory, `play-${number}.npz`);
      if (lstatIfPresent(path)) continue;
      withFiles(`write ${path}`, () => closeSync(openSync(path, 'wx')));
      return path;
    }
  }
}
