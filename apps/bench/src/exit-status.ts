import { UsageError } from '@rl/tensor';
import { CommanderError } from 'commander';

/** The status that a command gives or, once its message is printed, that of a user's mistake. */
export async function exitStatus(command: () => Promise<number>): Promise<number> {
  try {
    return await command();
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof UsageError)) throw error;
    console.error(`error: ${error.message}`);
    return 2;
  }
}
