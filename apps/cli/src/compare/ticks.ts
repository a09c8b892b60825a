const compact = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 4,
  signDisplay: 'negative',
});
export const short = (value: number): string =>
  value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential(1) : compact.format(value);

/** Round numbers that span a range in a few equal steps. */
export function ticksOf(low: number, high: number): number[] {
  const rough = Math.max(high - low, 1e-3 * Math.abs(high)) / 4 || 1;
  const step = [1, 2, 5, 10].map((x) => x * 10 ** Math.floor(Math.log10(rough))).find((x) => x >= rough)!;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}
