export const formatCount = (count: number): string => count.toLocaleString('en-US');

/** Such as 250K. */
export const formatShort = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 }).format;

/** Whole numbers for large returns, and two decimals for small ones. */
export function formatReturn(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: Math.abs(value) >= 10 ? 0 : 2 }).replace('-', '−');
}
