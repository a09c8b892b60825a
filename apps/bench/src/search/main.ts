import { checkChoice, checkCount, checkNumber } from '@rl/tensor/internal';
import { Command } from 'commander';
import { exitStatus } from '../exit-status.js';
import { SEARCH_PEERS } from '../peer.js';
import { measureSpeed, type SpeedFlags } from './speed.js';
import { measureStrength, type StrengthFlags } from './strength.js';

const NAME = 'pnpm bench:search';

const list = (text: string): string[] => (text === 'none' ? [] : text.split(','));
const counts = (text: string): number[] => text.split(',').map(Number);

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
    .option('--simulations <n>', 'for a move of player, playouts and uct', Number, 400)
    .option('--seed <n>', 'of the openings and the sides', Number, 0)
    .action(async (run: string, flags: StrengthFlags) => {
      checkCount(NAME, '--games', flags.games);
      checkCount(NAME, '--simulations', flags.simulations);
      await measureStrength(run, flags);
    });
  program
    .command('speed')
    .description('Times self-play of Connect Four beside the peers, on every core that this process may use.')
    .option('--peers <list>', 'or none', list, [...SEARCH_PEERS])
    .option('--simulations <n>', 'for a move', Number, 16)
    .option('--window <n>', "the side of the convolution's window, up to 6", Number, 3)
    .option('--channels <n>', 'of the convolution', Number, 32)
    .option('--features <n>', 'the width of the dense layer after it', Number, 128)
    .option('--hidden <list>', 'the widths of the layers of each head', counts, [64])
    .option(
      '--batches <list>',
      'the positions that the network takes at once; the best counts',
      counts,
      [16, 32, 128, 512],
    )
    .option('--seconds <n>', 'of each turn that a side is timed for', Number, 1)
    .action(async (flags: Omit<SpeedFlags, 'peers'> & { peers: string[] }) => {
      for (const name of ['simulations', 'channels', 'features', 'hidden', 'batches'] as const)
        for (const count of [flags[name]].flat()) checkCount(NAME, `--${name}`, count);
      checkNumber(NAME, '--window', flags.window, { min: 1, max: 6, integer: true });
      checkNumber(NAME, '--seconds', flags.seconds, { min: 0 });
      const peers = flags.peers.map((name) => checkChoice(NAME, '--peers', name, SEARCH_PEERS));
      await measureSpeed({ ...flags, peers });
    });
  return program;
}

/** Runs the command, and gives its exit status. */
export const main = (argv: readonly string[]): Promise<number> =>
  exitStatus(async () => {
    await command().parseAsync(argv, { from: 'user' });
    return 0;
  });
