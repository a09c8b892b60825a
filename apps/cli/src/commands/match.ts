import type { EnvDefinition } from '@rl/envs';
import { gamePlayer, playMatch, randomPlayer, type MatchResult } from '@rl/search';
import { MOST_GAMES, USUAL_OPENING_MOVES } from '@rl/search/internal';
import { Rng, UsageError } from '@rl/tensor';
import { checkNumber } from '@rl/tensor/internal';
import { checkSpecs, holdsResult, holdsRun } from '@rl/trainers/internal/node';
import type { ScoreOptions, TrainedPolicy } from '@rl/trainers/policy';
import { describeStrength, formatEndings, formatMatch } from '../games/match-text.js';
import { blameRules, checkSearchable, readBotFlags, rulesFor, type BotFlags } from '../games/run-game.js';
import { formatCount, report, type JsonFlag } from '../output.js';
import { statusLine } from '../status-line.js';
import { envOfRun, runIn, type EnvFlags } from './eval.js';

/** The flags of `rl eval --against`. */
export interface MatchFlags extends JsonFlag, EnvFlags, BotFlags, Pick<ScoreOptions, 'runtime'> {
  readonly against: string;
  readonly best?: boolean;
  readonly games?: number;
  readonly openingMoves?: number;
  /** False with `--no-search`. */
  readonly search?: boolean;
}

const COMMAND = 'rl eval';
const PLAIN_LINE_SECONDS = 30;

/** The final policy of the other run, or its best one if it has not finished. */
function rivalPolicy(directory: string, env: EnvDefinition): TrainedPolicy {
  if (!holdsRun(directory))
    throw new UsageError(`--against takes search, random or the folder of a run, and ${directory} holds no run.`);
  const { policy } = runIn(directory, { best: !holdsResult(directory) });
  checkSpecs(policy, env, `${directory} played another game: it was trained`);
  return policy;
}

function describeTerms(players: number, openingMoves: number): string {
  const seats = ['both on the same deals', 'from both seats'][players - 1] ?? `from each of the ${players} seats`;
  return openingMoves === 0 ? seats : `${seats}, after ${openingMoves} random ${openingMoves === 1 ? 'move' : 'moves'}`;
}

async function playAgainst(directory: string, flags: MatchFlags): Promise<void> {
  const run = runIn(directory, flags);
  const { against, games, openingMoves = USUAL_OPENING_MOVES, seed = run.config.seed, runtime } = flags;
  if (games !== undefined) checkNumber(COMMAND, '--games', games, { min: 1, max: MOST_GAMES, integer: true });
  checkNumber(COMMAND, '--opening-moves', openingMoves, { min: 0, integer: true });
  const game = await envOfRun(run, directory, flags);
  const { players = 2 } = rulesFor(`${COMMAND} --against`, game, directory);
  checkSpecs(run.policy, game);
  const rival = against === 'search' || against === 'random' ? undefined : rivalPolicy(against, game);
  const searches = {
    player: run.policy.search !== undefined && flags.search !== false,
    opponent: against === 'search' || rival?.search !== undefined,
  };
  const { effort, level } = readBotFlags(COMMAND, flags, searches.player || searches.opponent);
  if (against === 'search' && effort.simulations === 0) {
    throw new UsageError(
      '--against search needs at least one simulation. To play the network alone against it, use --no-search.',
    );
  }
  if ((searches.player || searches.opponent) && effort.simulations !== 0)
    checkSearchable(game, against === 'search' ? 'use --against random, or another run' : 'add --simulations 0');

  const ownEffort = searches.player ? effort : run.policy.search && { simulations: 0 };
  const rivalEffort = searches.opponent ? effort : undefined;
  const seedFor = (side: string): number => new Rng(seed).split(side).integer(2 ** 32);
  using player = gamePlayer({ game, policy: run.policy, ...ownEffort, level, seed: seedFor('player'), runtime });
  const rivalTerms = { game, seed: seedFor('opponent') };
  using bot = against === 'random' ? undefined : gamePlayer({ ...rivalTerms, policy: rival, ...rivalEffort, runtime });
  const rivalName = `${rival ? against : 'search with no network'} (${describeStrength(rivalEffort, 'full')})`;
  const names = `${directory} (${describeStrength(ownEffort, level)}) against ${bot ? rivalName : 'random moves'}`;

  const status = await statusLine();
  let printedAt = performance.now();
  const onProgress = (sofar: MatchResult): void => {
    if (!status.isRedrawn && performance.now() < printedAt + 1000 * PLAIN_LINE_SECONDS) return;
    printedAt = performance.now();
    status.show(`${formatCount(sofar.games)} games so far: ${formatEndings(sofar)}`);
  };
  const opponent = bot ?? randomPlayer(rivalTerms);
  const result = await playMatch({ game, player, opponent, games, openingMoves, seed, onProgress }).finally(
    status.clear,
  );
  const heading = `${names}, ${describeTerms(players, openingMoves)}:`;
  report(flags, { against, ...result }, () => `${heading}\n${formatMatch(result, directory)}`);
}

export const matchCommand = (directory: string, flags: MatchFlags): Promise<void> =>
  playAgainst(directory, flags).catch(blameRules);
