/** `value`, kept within the bounds. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The index of the smallest cost, and the first of them in a tie. */
export function cheapest(costs: readonly number[]): number {
  return costs.indexOf(Math.min(...costs));
}
