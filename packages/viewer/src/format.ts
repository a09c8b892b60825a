const formatter = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    format ??= new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options });
    return Number.isFinite(value) ? format.format(value).replaceAll('-', '−').replace('E', 'e') : '–';
  };
};

const whole = formatter({ maximumFractionDigits: 0 });
const compact = formatter({ notation: 'compact', maximumSignificantDigits: 3 });
const threeDigits = formatter({ maximumSignificantDigits: 3 });
const scientific = formatter({ notation: 'scientific', maximumSignificantDigits: 2 });

/** Such as 100,096. */
export const formatCount = (count: number): string => whole(count);

/** Such as 250K. */
export const formatShort = (count: number): string => compact(count);

/** A return or a metric in a few characters, such as 4,210, 12.5, 0.0312 or 3e−5. What is not finite is a dash. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-3)) return scientific(value);
  if (size >= 1e6) return compact(value);
  return size >= 100 ? whole(value) : threeDigits(value);
}

/** A probability, such as 62%. Only 0 and 1 themselves are 0% and 100%. */
export function formatPercent(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  if (share < 1 && share >= 0.995) return '>99%';
  return `${whole(100 * share)}%`;
}

const TICKS = {
  plain: formatter({ maximumSignificantDigits: 7 }),
  compact: formatter({ notation: 'compact', maximumSignificantDigits: 7 }),
  scientific: formatter({ notation: 'scientific', maximumSignificantDigits: 7 }),
};

/** The labels of an axis, in one notation and with the digits that tell them apart. */
export function formatTicks(ticks: readonly number[]): string[] {
  const size = Math.max(...ticks.map(Math.abs));
  const format = size >= 1e15 || size < 1e-3 ? TICKS.scientific : size >= 1e4 ? TICKS.compact : TICKS.plain;
  return ticks.map((tick) => (tick === 0 ? '0' : format(tick)));
}
