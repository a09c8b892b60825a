import type { CheckpointEvent } from '@rl/trainers';
import { Interrupted } from '../interrupted.js';
import { formatCount } from '../output.js';
import { commandLine } from '../shell.js';

/** Tells the user what happens to a run's checkpoints, and what a run that has stopped can go on from. */
export class CheckpointLog {
  private steps?: number;

  constructor(
    private readonly directory: string,
    private readonly say: (line: string) => void,
    private readonly isRemote = false,
  ) {}

  readonly onEvent = (event: CheckpointEvent): void => {
    if (event.kind === 'warning') return this.say(`warning: ${event.message}`);
    this.steps = event.steps;
    if (event.kind === 'resumed') this.say(`Going on from step ${formatCount(event.steps)}.`);
  };

  readonly rethrow = (error: unknown): never => {
    if (!(error instanceof Error) || this.steps === undefined) throw error;
    const command = commandLine(['train', '--resume', this.directory, ...(this.isRemote ? ['--redis', 'URL'] : [])]);
    const saved = `step ${formatCount(this.steps)} is saved.`;
    if (error instanceof Interrupted) throw new Interrupted(error.signal, `${saved} Go on with: ${command}`);
    // A run that has diverged would do so again.
    if (error.name === 'GuardError') throw error;
    const advice = [`The run's ${saved} Go on with: ${command}`];
    if (error.name === 'EnvError' || error.name === 'WorkerError')
      advice.push('Fix the environment first. If its module has moved by then, add --env with the new path.');
    // An error that nobody expected is shown by its stack.
    for (const text of ['message', 'stack'] as const) error[text] = [error[text], ...advice].join('\n');
    throw error;
  };
}
