import { randomInt } from 'node:crypto';
import type { CompiledRuntimeName } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { gameFindings } from '@rl/envs/internal';
import { gamePlayer, type Level } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import type { TrainedPolicy } from '@rl/trainers/policy';
import type { Effort } from '../games/run-game.js';
import { MoveNames } from './moves.js';
import type { Terms } from './sitting.js';

/** Whom a person is to play against. */
interface Opposition extends Pick<Terms, 'seat' | 'hasMemory'> {
  readonly game: EnvDefinition;
  readonly policy: TrainedPolicy;
  /** Only for a policy that searches. */
  readonly effort?: Effort;
  readonly level: Level;
  /** Default: a new one. */
  readonly seed?: number;
  readonly runtime?: CompiledRuntimeName;
}

/** A drawn seed is short enough to type again. */
const SEEDS = 1_000_000;

/** Loads the bot for a sitting, and the one that gives the hints. */
export function loadTerms(opposition: Opposition): Terms & Disposable {
  const { game, policy, effort, level, seat, hasMemory, runtime, seed = randomInt(SEEDS) } = opposition;
  const referee = refereeFor(game);
  const searches = policy.search !== undefined;
  const looksAhead = searches && effort?.simulations !== 0;
  const hasSecrets = !looksAhead && gameFindings(game).obstacle !== undefined;
  const [bot, adviser] = [level, undefined].map((own) =>
    gamePlayer({ game, policy, ...effort, level: own, seed, runtime }),
  );
  return {
    ...{ referee, maxSteps: game.maxSteps, names: new MoveNames(referee.rules), bot, adviser },
    ...{ searches, hasMemory, hasSecrets, seat, seed },
    [Symbol.dispose]() {
      bot.close();
      adviser.close();
    },
  };
}
