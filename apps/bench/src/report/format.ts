import type { PeerResult, RowResult } from '../result.js';

const threeDigits = (value: number): string => (Math.abs(value) >= 999.5 ? value.toFixed(0) : value.toPrecision(3));

export function formatTime(seconds: number): string {
  const [unit, factor] = seconds >= 1 ? ['s', 1] : seconds >= 1e-3 ? ['ms', 1e3] : ['µs', 1e6];
  return `${threeDigits(seconds * factor)} ${unit}`;
}

export const formatRatio = (ratio: number): string => `${threeDigits(ratio)}×`;

export const formatShare = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const formatSpread = ({ spread }: PeerResult): string => spread.map(threeDigits).join('–');

export const peerLabel = ({ peer, variant }: PeerResult): string => (variant ? `${peer} ${variant}` : peer);

/** The fastest peer. A training run's report shows every peer, in its fastest variant, the nearest first. */
export function shownPeers({ group, peers }: RowResult): readonly PeerResult[] {
  const sorted = peers.toSorted((a, b) => a.ratio - b.ratio);
  if (group !== 'train') return sorted.slice(0, 1);
  return sorted.filter((result) => result === sorted.find(({ peer }) => peer === result.peer));
}

const formatReturns = (returns: readonly number[]): string => returns.map(threeDigits).join(', ');

/** What a row reports besides times, as a sentence. */
export function figures(row: RowResult): string | undefined {
  const { name, threads, shareOfPeak, stepsPerSecond, returns } = row;
  const label = `\`${name}\`${threads ? `, on ${threads} ${threads === 1 ? 'thread' : 'threads'}` : ''}`;
  if (shareOfPeak) return `${label}: ${formatShare(shareOfPeak)} of the measured peak.`;
  if (!returns) return undefined;
  const rate = stepsPerSecond
    ? ` ${stepsPerSecond.toLocaleString('en-US', { maximumSignificantDigits: 3 })} steps a second.`
    : '';
  const theirs = shownPeers(row).map(
    (peer) => `; ${peer.peer} ${formatReturns(peer.returns ?? [peer.returnMean ?? NaN])}`,
  );
  return `${label}:${rate} Returns: ours ${formatReturns(returns)}${theirs.join('')}.`;
}

/** @param right - How many of the last columns hold numbers. */
export function markdownTable([head, ...body]: readonly (readonly string[])[], right: number): string {
  const rule = head.map((_, column) => (column < head.length - right ? '---' : '--:'));
  return [head, rule, ...body].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
