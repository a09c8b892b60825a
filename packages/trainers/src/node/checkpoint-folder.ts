import fs from 'node:fs';
import { join } from 'node:path';
import { UsageError, type State } from '@rl/tensor';
import { FileError, ignoringFileErrors, lstatIfPresent, removeDrafts, renamePatiently } from '@rl/tensor/internal/node';
import { withFiles } from '@rl/tensor/internal/node';
import type { Checkpoint } from '../run/checkpoints/store.js';
import { DamagedFile, readCheckpointFile, writeCheckpointFile } from './checkpoint-file.js';

const NAME = /^step-(\d+)\.checkpoint$/;
const DAMAGED = '.damaged';
/** The latest, and one to fall back on. */
const KEPT = 2;

/** The checkpoint files of one run. The caller must be their only writer. */
export class CheckpointFolder {
  constructor(private readonly directory: string) {}

  get isEmpty(): boolean {
    return this.latestFirst().length === 0;
  }

  get bytes(): number {
    return this.latestFirst().reduce((sum, path) => sum + (lstatIfPresent(path)?.size ?? 0), 0);
  }

  /** Throws if something else has the folder's name or, for a new run, the name of a checkpoint. */
  checkUsable(isNewRun: boolean): void {
    const { directory } = this;
    if (lstatIfPresent(directory) && !fs.statSync(directory).isDirectory())
      throw new UsageError(`${directory} is a file, but a run needs that name for a folder. Move it.`);
    const [other] = isNewRun ? [...this.latestFirst(), ...this.pathsEndingIn(DAMAGED)] : [];
    if (other === undefined) return;
    throw new UsageError(`${other} is among the checkpoints of another run. Move them, or choose another folder.`);
  }

  load(warn: (message: string) => void): State | undefined {
    this.removeDrafts();
    const skipped = new Map<string, Error>();
    for (const path of this.latestFirst()) {
      let checkpoint: State;
      try {
        checkpoint = readCheckpointFile(path);
      } catch (error) {
        // EIO is what a bad sector gives. A lack of rights or of handles says nothing about the bytes.
        if (!(error instanceof DamagedFile || (error instanceof FileError && error.code === 'EIO'))) throw error;
        skipped.set(path, error);
        continue;
      }
      for (const [bad, { message }] of skipped) {
        // Under its own name it would count as one of those that are kept.
        withFiles(`set ${bad} aside`, () => renamePatiently(bad, bad + DAMAGED));
        warn(`${message} Going on from ${path}.`);
      }
      return checkpoint;
    }
    if (skipped.size === 0) return undefined;
    const errors = [...skipped.values()];
    const advice = `No checkpoint is whole. To start the run again from step 0, delete ${this.directory}.`;
    // A file that could not be read may be whole, so nobody is told to delete it.
    throw (
      errors.find((error) => error instanceof FileError) ??
      new UsageError([...errors.map(({ message }) => message), advice].join(' '))
    );
  }

  save(checkpoint: Checkpoint): void {
    withFiles(`make ${this.directory}`, () => fs.mkdirSync(this.directory, { recursive: true }));
    writeCheckpointFile(this.pathAt(checkpoint.steps), checkpoint);
    this.keepLatest(KEPT);
  }

  /** Deletes the earlier checkpoints, as far as it can. */
  keepLatest(count: number): void {
    ignoringFileErrors(() => {
      for (const path of this.latestFirst().slice(count)) fs.unlinkSync(path);
    });
  }

  /**
   * Deletes the checkpoints as far as it can, and the folder unless it holds something else.
   *
   * @param keptSteps - The step of one that stays.
   */
  clear(keptSteps?: number): void {
    this.removeDrafts();
    ignoringFileErrors(() => {
      const kept = keptSteps === undefined ? undefined : this.pathAt(keptSteps);
      for (const path of this.latestFirst()) if (path !== kept) fs.unlinkSync(path);
    });
    ignoringFileErrors(() => {
      for (const path of this.pathsEndingIn(DAMAGED)) fs.unlinkSync(path);
      // On Windows, rmdir would also remove a link to a folder.
      if (lstatIfPresent(this.directory)?.isDirectory()) fs.rmdirSync(this.directory);
    });
  }

  private pathAt(steps: number): string {
    return join(this.directory, `step-${steps}.checkpoint`);
  }

  private removeDrafts(): void {
    removeDrafts(this.directory, (name) => NAME.test(name));
  }

  /** The checkpoints whose names have this added, the latest first. */
  private pathsEndingIn(ending: string): string[] {
    const { directory } = this;
    const stepsOf = (name: string): number => Number(NAME.exec(name.slice(0, name.length - ending.length))?.[1]);
    return withFiles(`read ${directory}`, () => (lstatIfPresent(directory) ? fs.readdirSync(directory) : []))
      .filter((name) => name.endsWith(ending) && stepsOf(name) >= 0)
      .sort((a, b) => stepsOf(b) - stepsOf(a))
      .map((name) => join(directory, name));
  }

  private latestFirst(): string[] {
    return this.pathsEndingIn('');
  }
}
