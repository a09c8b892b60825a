import type { RunConfig } from '@rl/trainers';
import type { SavedRun } from '@rl/trainers/node';
import type { AdviceItem } from '@rl/viewer';
import { commandLine } from '../shell.js';

/** The command that goes on with a run, or makes it so many steps long. */
export function resumeCommand(directory: string, { remote }: RunConfig, steps?: number): string {
  const length = steps === undefined ? [] : ['--steps', `${steps}`];
  return commandLine(['train', '--resume', directory, ...length, ...(remote ? ['--redis', 'URL'] : [])]);
}

/** The command that writes a run's policy as a module. */
export const exportCommand = (directory: string): string =>
  commandLine(['export', directory, '--format', 'js', '--output', 'bot.js']);

/** What a finished run has found. One that was stored before there were findings may have a warning. */
export function runAdvice({ config, summary }: Pick<SavedRun, 'config' | 'summary'>, directory: string): AdviceItem[] {
  const { warning, findings } = summary;
  if (!findings) return warning === undefined ? [] : [{ message: warning }];
  return findings.map(({ kind, message, steps }) => ({
    kind,
    message,
    command: steps === undefined ? undefined : resumeCommand(directory, config, steps),
  }));
}
