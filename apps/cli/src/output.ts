import type { ActionTrial } from '@rl/trainers';
import type { ActionMode, Score } from '@rl/trainers/policy';

/** The flag that every command has. */
export interface JsonFlag {
  readonly json?: boolean;
}

/** Prints a command's result: as one line of JSON, or as text. */
export function report({ json }: JsonFlag, value: unknown, text: () => string): void {
  console.log(json ? JSON.stringify(value) : text());
}

/** Text from a folder or an environment, without the characters that would control a terminal. */
export const printable = (text: string): string => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '?');

/** Rows with their columns lined up. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export const formatCount = (count: number): string => Math.round(count).toLocaleString('en-US');

/** `1 trial`, `2 trials` */
export const counted = (count: number, thing: string): string =>
  `${formatCount(count)} ${thing}${count === 1 ? '' : 's'}`;

/** A number from 0 to 1, in per cent. */
export const formatShare = (share: number): string => `${Math.round(100 * share)}%`;

/** One decimal for large returns, and three digits for small ones. */
export function formatReturn(value: number): string {
  return Math.abs(value) >= 10 ? value.toFixed(1) : String(Number(value.toPrecision(3)));
}

/** Elo points, with their sign. */
export function formatRating(rating: number): string {
  return rating.toLocaleString('en-US', { maximumFractionDigits: 0, signDisplay: 'exceptZero' });
}

export function formatActionTrial(chosen: ActionMode, { greedy, sample }: ActionTrial): string {
  const [what, own, other] =
    chosen === 'greedy'
      ? ['takes its likeliest action (greedy)', greedy, `${formatReturn(sample)} for drawing one`]
      : ['draws its actions (sample)', sample, `${formatReturn(greedy)} for the likeliest one`];
  return `The saved policy ${what}: that returned ${formatReturn(own)} in a trial, against ${other}.`;
}

/** The means of what the environment reports, as lines to go under a score. */
export function formatInfo({ info = {} }: Pick<Score, 'info'>): string[] {
  const rows = Object.entries(info).map(([name, mean]) => [`  info.${printable(name)}`, formatReturn(Number(mean))]);
  return rows.length === 0 ? [] : [table(rows)];
}

function formatRivals(players: number): string {
  if (players === 1) return '';
  return players === 2 ? ' against a random player, from both seats' : ' against random players, from every seat';
}

/** @param players - Those of the game, if it was one. */
export function formatScore(score: Score, players = 2): string {
  const { returnMean, returnStd, episodes, games, groupReturns = {}, cutOff } = score;
  if (games) {
    const [wins, draws, losses] = [games.wins, games.draws, games.losses].map(formatCount);
    const ended = `${wins} won, ${draws} drawn and ${losses} lost${formatRivals(players)}`;
    const limit = cutOff
      ? 'in a million moves, which stopped the evaluation: end the game in step, or give it a maxSteps'
      : 'within maxSteps';
    return games.unfinished ? `${ended}; ${formatCount(games.unfinished)} did not end ${limit}` : ended;
  }
  const groups = Object.entries(groupReturns).map(([name, mean]) => `${name} ${formatReturn(mean)}`);
  return [
    `return ${formatReturn(returnMean)} ± ${formatReturn(returnStd)}`,
    `over ${formatCount(episodes)} ${episodes === 1 ? 'episode' : 'episodes'}`,
    ...(groups.length > 1 ? [`(${groups.join(', ')})`] : []),
    ...(cutOff ? ['(cut off after a million steps without an end: give the environment a maxSteps)'] : []),
  ].join(' ');
}
