import { randomInt } from 'node:crypto';
import { gameFindings } from '@rl/envs/internal';
import { gamePlayer } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { checkNumber } from '@rl/tensor/internal';
import type { Inputs } from '@rl/trainers';
import { checkSpecs } from '@rl/trainers/internal/node';
import { describeStrength } from '../games/match-text.js';
import { blameRules, checkSearchable, readBotFlags, rulesFor, type BotFlags } from '../games/run-game.js';
import { Interrupted, interruptible } from '../interrupted.js';
import { MoveNames } from '../play/moves.js';
import { pictureFor } from '../play/position.js';
import { Sitting } from '../play/sitting.js';
import { standardTerminal } from '../play/terminal.js';
import { envOfRun, runIn, type EnvFlags } from './eval.js';

interface PlayFlags extends EnvFlags, BotFlags {
  readonly best?: boolean;
  readonly seat?: number;
}

const COMMAND = 'rl play';
/** A drawn seed is short enough to type again. */
const SEEDS = 1_000_000;

async function play(directory: string, flags: PlayFlags): Promise<void> {
  const run = runIn(directory, flags);
  const { policy } = run;
  const game = await envOfRun(run, directory, flags);
  const rules = rulesFor(COMMAND, game, directory);
  checkSpecs(policy, game);
  const referee = refereeFor(game);
  const { seat, seed = randomInt(SEEDS) } = flags;
  if (seat !== undefined) checkNumber(COMMAND, '--seat', seat, { min: 0, max: referee.players - 1, integer: true });
  const searches = policy.search !== undefined;
  const read = readBotFlags(COMMAND, flags, searches);
  const effort = searches ? read.effort : undefined;
  const looksAhead = searches && read.effort.simulations !== 0;
  if (looksAhead) checkSearchable(game, 'add --simulations 0');
  using bot = gamePlayer({ game, policy, ...effort, level: read.level, seed });
  using adviser = gamePlayer({ game, policy, ...effort, seed });
  const { inputs, memory } = run.config.options;
  const names = new MoveNames(rules);
  const picture = pictureFor(rules, referee, names, (inputs ?? undefined) as Inputs | undefined);
  const kind = {
    searches,
    hasMemory: Boolean(memory),
    hasSecrets: !looksAhead && gameFindings(game).obstacle !== undefined,
  };
  const terms = { referee, maxSteps: game.maxSteps, names, picture, bot, adviser, ...kind, seat, seed };

  await interruptible(async (signal) => {
    using terminal = standardTerminal(signal);
    terminal.say(`You play against ${directory} (${describeStrength(effort, read.level)}), with the seed ${seed}.`);
    await new Sitting(terms, terminal, signal).run();
    signal.throwIfAborted();
  }).catch((error: unknown) => {
    // Ctrl-C is a way to quit.
    if (!(error instanceof Interrupted && error.signal === 'SIGINT')) throw error;
  });
}

export const playCommand = (directory: string, flags: PlayFlags): Promise<void> =>
  play(directory, flags).catch(blameRules);
