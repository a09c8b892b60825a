import type { Profile } from '@rl/runtime';
import { formatTime } from './format.js';

/** A step's kernels, the slowest first, with the share of the measured peak that each matrix product reaches. */
export function profileView(name: string, { seconds, threads, peakFlops, kernels }: Profile): string {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const line = (cells: readonly string[], text: string): string =>
    `${cells.map((cell) => cell.padStart(9)).join('')}  ${text}`;
  const cellsOf = (time: number, calls: string, flops: number): string[] => [
    formatTime(time),
    percent(time / seconds),
    calls,
    flops > 0 ? percent(flops / time / peakFlops) : '',
  ];
  const total = (key: 'seconds' | 'flops'): number => kernels.reduce((sum, kernel) => sum + kernel[key], 0);
  return [
    `${name}, on ${threads} ${threads === 1 ? 'thread' : 'threads'}, against a measured peak of ${(peakFlops / 1e9).toFixed(0)} GFLOP/s`,
    line(['TIME', 'SHARE', 'CALLS', 'OF PEAK'], 'KERNEL'),
    line(cellsOf(seconds, '', total('flops')), 'the whole call'),
    ...kernels.map((kernel) => line(cellsOf(kernel.seconds, String(kernel.calls), kernel.flops), kernel.name)),
    line(cellsOf(seconds - total('seconds'), '', 0), 'outside the kernels: checks, copies and this timing'),
    '',
  ].join('\n');
}
