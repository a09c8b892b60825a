import type { Profile } from '@rl/runtime';
import { PARTS, type RunProfile } from '../run-profile.js';
import { formatShare, formatTime } from './format.js';

const SHOWN_FUNCTIONS = 10;

const line = (cells: readonly string[], text: string): string =>
  `${cells.map((cell) => cell.padStart(9)).join('')}  ${text}`;

/** A step's kernels, the slowest first, with the share of the measured peak that each matrix product reaches. */
export function profileView(name: string, { seconds, threads, peakFlops, kernels }: Profile): string {
  const cellsOf = (time: number, calls: string, flops: number): string[] => [
    formatTime(time),
    formatShare(time / seconds),
    calls,
    flops > 0 ? formatShare(flops / time / peakFlops) : '',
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

/** The parts of a training run, and the slowest functions of the rest. */
export function runProfileView(
  name: string,
  { trainSeconds, parts, logging, rest }: RunProfile & { trainSeconds: number },
): string {
  const sampled = PARTS.reduce((sum, part) => sum + parts[part], 0);
  const timeLine = (seconds: number, text: string): string =>
    line([formatTime(seconds), formatShare(seconds / sampled)], text);
  return [
    `${name}: ${formatTime(sampled)} of samples on the main thread, for ${formatTime(trainSeconds)} of training`,
    line(['TIME', 'SHARE'], 'PART'),
    ...PARTS.map((part) => timeLine(parts[part], part)),
    ...rest.slice(0, SHOWN_FUNCTIONS).map(([label, seconds]) => timeLine(seconds, `  ${label}`)),
    timeLine(parts.tracing + parts['the rest'], 'in all, outside compiled code and the environment'),
    line([formatTime(logging), ''], 'more for the logs, which the time of training leaves out'),
    '',
  ].join('\n');
}
