import type { Estimate, Level, MatchResult } from '@rl/search';
import { STRENGTHS } from '@rl/search/internal';
import { formatCount, formatRating, formatReturn, table } from '../output.js';
import type { Effort } from './run-game.js';

/** @param effort - Absent for a bot that does not search. */
export function describeStrength(effort: Effort | undefined, level: Level): string {
  if (level !== 'full') return `level ${level}`;
  if (!effort || effort.simulations === 0) return 'the network alone';
  const { milliseconds, simulations = STRENGTHS.full.simulations } = effort;
  if (milliseconds !== undefined) return `${milliseconds} ms a move`;
  return `${formatCount(simulations)} ${simulations === 1 ? 'simulation' : 'simulations'} a move`;
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function withInterval({ value, low, high }: Estimate, format: (value: number) => string): string {
  return `${format(value)} (95% confidence interval: ${format(low)} to ${format(high)})`;
}

export function formatEndings({ wins, draws, losses, unfinished }: MatchResult): string {
  const counts = { won: wins, drawn: draws, lost: losses, ...(unfinished > 0 && { unfinished }) };
  return Object.entries(counts)
    .map(([ending, count]) => `${formatCount(count)} ${ending}`)
    .join(', ');
}

function conclusion({ games, unfinished, share, evenShare }: MatchResult, name: string): string {
  if (unfinished === games) return 'No game ended, so there are no points.';
  if (share.low > evenShare) return `${name} is stronger.`;
  if (share.high < evenShare) return `${name} is weaker.`;
  return 'Neither is clearly stronger. More --games would narrow the interval.';
}

/** The figures of a match, and what follows from them for the run with this name. */
export function formatMatch(result: MatchResult, name: string): string {
  const { games, unfinished, share, evenShare, elo, scoreMean, millisecondsPerMove: time } = result;
  const even = evenShare === 0.5 ? '' : `, where an equal would take ${percent(evenShare)}`;
  const points = [
    ['Points', withInterval(share, percent) + even],
    ['Elo', withInterval(elo, formatRating)],
  ];
  const rows = [
    ['Games', `${formatCount(games)}: ${formatEndings(result)}`],
    ...(unfinished < games ? points : []),
    ...(scoreMean
      ? [['Mean score', `${formatReturn(scoreMean.player)} against ${formatReturn(scoreMean.opponent)}`]]
      : []),
    ['Time a move', `${formatReturn(time.player)} ms against ${formatReturn(time.opponent)} ms`],
  ];
  return `${table(rows.map((row) => ['', ...row]))}\n${conclusion(result, name)}`;
}
