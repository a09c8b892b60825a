import type { PeerResult, RowResult } from '../result.js';

const threeDigits = (value: number): string => (value >= 999.5 ? value.toFixed(0) : value.toPrecision(3));

export function formatTime(seconds: number): string {
  const [unit, factor] = seconds >= 1 ? ['s', 1] : seconds >= 1e-3 ? ['ms', 1e3] : ['µs', 1e6];
  return `${threeDigits(seconds * factor)} ${unit}`;
}

export const formatRatio = (ratio: number): string => `${threeDigits(ratio)}×`;

export const formatSpread = ({ spread }: PeerResult): string => spread.map(threeDigits).join('–');

export const peerLabel = ({ peer, variant }: PeerResult): string => (variant ? `${peer} ${variant}` : peer);

/** The peers that a row's report shows: all for a training run, and otherwise the fastest. */
export function shownPeers({ group, peers }: RowResult): readonly PeerResult[] {
  return group === 'train' ? peers : peers.toSorted((a, b) => a.ratio - b.ratio).slice(0, 1);
}

/** @param right - How many of the last columns hold numbers. */
export function markdownTable([head, ...body]: readonly (readonly string[])[], right: number): string {
  const rule = head.map((_, column) => (column < head.length - right ? '---' : '--:'));
  return [head, rule, ...body].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
