import fs from 'node:fs';
import { join } from 'node:path';
import { UsageError, type State } from '@rl/tensor';
import type { Checkpoint } from '../checkpoints/store.js';
import { DamagedFile, readCheckpointFile, writeCheckpointFile } from './checkpoint-file.js';
import { DRAFT } from './replace-file.js';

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

  load(warn: (message: string) => void): State | undefined {
    // What a killed process was writing.
    for (const path of this.pathsEndingIn(DRAFT)) fs.rmSync(path);
    const damaged = new Map<string, string>();
    for (const path of this.latestFirst()) {
      try {
        const checkpoint = readCheckpointFile(path);
        for (const [skipped, why] of damaged) {
          // Under its own name it would count as one of those that are kept.
          fs.renameSync(skipped, skipped + DAMAGED);
          warn(`${why} Going on from ${path}.`);
        }
        return checkpoint;
      } catch (error) {
        if (!(error instanceof DamagedFile)) throw error;
        damaged.set(path, error.message);
      }
    }
    if (damaged.size === 0) return undefined;
    const advice = `No checkpoint is whole. To start the run again from step 0, delete ${this.directory}.`;
    throw new UsageError([...damaged.values(), advice].join(' '));
  }

  save(checkpoint: Checkpoint): void {
    fs.mkdirSync(this.directory, { recursive: true });
    writeCheckpointFile(join(this.directory, `step-${checkpoint.steps}.checkpoint`), checkpoint);
    for (const path of this.latestFirst().slice(KEPT)) fs.rmSync(path);
  }

  /** Deletes the checkpoints, and the folder unless it holds something else. */
  clear(): void {
    for (const path of ['', DRAFT, DAMAGED].flatMap((ending) => this.pathsEndingIn(ending))) fs.rmSync(path);
    if (fs.existsSync(this.directory) && this.names().length === 0) fs.rmdirSync(this.directory);
  }

  private names(): string[] {
    return fs.existsSync(this.directory) ? fs.readdirSync(this.directory) : [];
  }

  /** The checkpoints whose names have this added, the latest first. */
  private pathsEndingIn(ending: string): string[] {
    const stepsOf = (name: string): number => Number(NAME.exec(name.slice(0, name.length - ending.length))?.[1]);
    return this.names()
      .filter((name) => name.endsWith(ending) && stepsOf(name) >= 0)
      .sort((a, b) => stepsOf(b) - stepsOf(a))
      .map((name) => join(this.directory, name));
  }

  private latestFirst(): string[] {
    return this.pathsEndingIn('');
  }
}
