import { checkCount } from '@rl/tensor/internal';
import { Command } from 'commander';
import { exitStatus } from '../exit-status.js';
import { measureStrength, type StrengthFlags } from './strength.js';

const NAME = 'pnpm bench:search';

function command(): Command {
  const program = new Command(NAME).exitOverride();
  program
    .command('strength')
    .description("Exports a run's bot as JavaScript, and plays matches from each seat after two random moves.")
    .argument('<run>', 'the folder of a run on a game')
    .option('--game <id or path>', "the game; its module may export worth(state, player) (default: the run's)")
    .option(
      '--matches <list>',
      'such as player:depth5,network:uct. The sides are player, network, depthN (alpha-beta), playouts, uct and ' +
        'random. player:all plays against every line of a short game',
    )
    .option('--games <n>', 'of each match', Number, 200)
    .option('--simulations <n>', 'for a move of player, playouts and uct', Number, 200)
    .option('--seed <n>', 'of the openings and the sides', Number, 0)
    .action(async (run: string, flags: StrengthFlags) => {
      checkCount(NAME, '--games', flags.games);
      checkCount(NAME, '--simulations', flags.simulations);
      await measureStrength(run, flags);
    });
  return program;
}

/** Runs the command, and gives its exit status. */
export const main = (argv: readonly string[]): Promise<number> =>
  exitStatus(async () => {
    await command().parseAsync(argv, { from: 'user' });
    return 0;
  });
