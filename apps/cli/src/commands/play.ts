import { refereeFor } from '@rl/search/internal';
import { checkNumber } from '@rl/tensor/internal';
import type { Inputs } from '@rl/trainers';
import { checkSpecs } from '@rl/trainers/internal/node';
import { describeStrength } from '../games/match-text.js';
import { blameRules, checkSearchable, readBotFlags, rulesFor, type BotFlags } from '../games/run-game.js';
import { Interrupted, interruptible } from '../interrupted.js';
import { HELP, typist } from '../play/person.js';
import { pictureFor } from '../play/position.js';
import { Sitting } from '../play/sitting.js';
import { standardTerminal } from '../play/terminal.js';
import { loadTerms } from '../play/terms.js';
import { envOfRun, runIn, type EnvFlags } from './eval.js';

interface PlayFlags extends EnvFlags, BotFlags {
  readonly best?: boolean;
  readonly seat?: number;
}

const COMMAND = 'rl play';

async function play(directory: string, flags: PlayFlags): Promise<void> {
  const run = runIn(directory, flags);
  const { policy } = run;
  const game = await envOfRun(run, directory, flags);
  const rules = rulesFor(COMMAND, game, directory);
  checkSpecs(policy, game);
  const referee = refereeFor(game);
  const { seat, seed } = flags;
  if (seat !== undefined) checkNumber(COMMAND, '--seat', seat, { min: 0, max: referee.players - 1, integer: true });
  const searches = policy.search !== undefined;
  const read = readBotFlags(COMMAND, flags, searches);
  const effort = searches ? read.effort : undefined;
  if (searches && read.effort.simulations !== 0) checkSearchable(game, 'add --simulations 0');
  const { inputs, memory } = run.config.options;
  using terms = loadTerms({ game, policy, effort, level: read.level, seat, seed, hasMemory: Boolean(memory) });
  const picture = pictureFor(rules, referee, terms.names, (inputs ?? undefined) as Inputs | undefined);

  await interruptible(async (signal) => {
    using terminal = standardTerminal(signal);
    terminal.say(
      `You play against ${directory} (${describeStrength(effort, read.level)}), with the seed ${terms.seed}.`,
    );
    terminal.say(HELP);
    await new Sitting(terms, typist(terminal, terms.names, picture), signal).run();
    signal.throwIfAborted();
  }).catch((error: unknown) => {
    // Ctrl-C is a way to quit.
    if (!(error instanceof Interrupted && error.signal === 'SIGINT')) throw error;
  });
}

export const playCommand = (directory: string, flags: PlayFlags): Promise<void> =>
  play(directory, flags).catch(blameRules);
