import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { playMatch, type Contestant } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { UsageError } from '@rl/tensor';
import { arenaNamed, type Arena } from './arena.js';
import { playEveryLine } from './every-line.js';
import { exportedBot, sideNamed, type Setting } from './sides.js';
import { printHead, printRow } from './table.js';

export interface StrengthFlags {
  readonly game?: string;
  readonly matches?: string;
  readonly games: number;
  readonly simulations: number;
  readonly seed: number;
}

/** In place of an opponent: every line of play. */
const ALL = 'all';

const HEAD = ['Match', 'Games', 'Won', 'Drawn', 'Lost', 'Points', '95% interval', 'Mean ms', 'Longest ms'];
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function usualMatches({ game, worth }: Arena): string[] {
  if (game.id === 'TicTacToe-v0') return [`player:${ALL}`, `network:${ALL}`];
  return [...(worth ? ['player:depth5', 'network:depth2'] : []), 'player:playouts', 'player:uct', 'playouts:uct'];
}

/** A contestant, and the mean and the longest milliseconds of its moves so far. */
function timed(contestant: Contestant): Contestant & { times(): string[] } {
  const times = { moves: 0, total: 0, longest: 0 };
  return {
    reset: () => contestant.reset?.(),
    move(state, player) {
      const start = performance.now();
      const move = contestant.move(state, player);
      const taken = performance.now() - start;
      times.moves++;
      times.total += taken;
      times.longest = Math.max(times.longest, taken);
      return move;
    },
    times: () => [times.total / times.moves, times.longest].map((each) => each.toFixed(1)),
  };
}

/** Makes the sides of a match, so that a wrong name is refused before any is played. Playing it gives its cells. */
function prepare(match: string, setting: Setting, games: number): () => Promise<unknown[]> {
  const names = match.split(':');
  if (names.length !== 2) throw new UsageError(`A match is two sides, such as player:depth5; got "${match}".`);
  const { game, seed } = setting;
  const player = timed(sideNamed(names[0], setting));
  if (names[1] === ALL) {
    return async () => {
      const { wins, draws, lost } = playEveryLine(refereeFor(game), player);
      if (lost.length > 0) console.error(`${match}: the first line that was lost is ${lost[0].join(' ')}.`);
      return [wins + draws + lost.length, wins, draws, lost.length, '', '', ...player.times()];
    };
  }
  const opponent = sideNamed(names[1], { ...setting, seed: seed + 1 });
  return async () => {
    const { share, ...counts } = await playMatch({ game, player, opponent, games, seed });
    const points = [percent(share.value), `${percent(share.low)} to ${percent(share.high)}`];
    return [counts.games, counts.wins, counts.draws, counts.losses, ...points, ...player.times()];
  };
}

/** Plays the matches of a run's exported bot, and prints a row for each. The figures are those of the first side. */
export async function measureStrength(run: string, flags: StrengthFlags): Promise<void> {
  const bot = await exportedBot(run);
  const { env } = JSON.parse(readFileSync(join(run, 'run.json'), 'utf8')) as { env?: string };
  const game = flags.game ?? env;
  if (!game) throw new UsageError(`The run in ${run} does not name its game. Give --game.`);
  const arena = await arenaNamed(game);
  const setting = { ...arena, bot, simulations: flags.simulations, seed: flags.seed };
  const matches = flags.matches?.split(',') ?? usualMatches(arena);
  const plays = matches.map((match) => prepare(match, setting, flags.games));
  printHead(HEAD);
  for (const [i, play] of plays.entries()) printRow([matches[i], ...(await play())]);
}
