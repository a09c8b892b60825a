const STEPS = 256;
/** Beyond 2 to the power of plus or minus this, `**` is used. */
const RANGE = 128;
const double = new Float64Array(1);
/** Element 1 has the sign, the exponent and the leading digits of `double`. */
const halves = new Int32Array(double.buffer);

const tableOf = (length: number, entry: (i: number) => number): Float64Array =>
  new Float64Array(length).map((_, i) => entry(i));
const INVERSES = tableOf(STEPS, (i) => 1 / (1 + i / STEPS));
const LOGARITHMS = tableOf(STEPS, (i) => Math.log1p(i / STEPS));
const FRACTIONAL_POWERS = tableOf(STEPS, (i) => 2 ** (i / STEPS));
const WHOLE_POWERS = tableOf(2 * RANGE + 1, (i) => 2 ** (i - RANGE));

/**
 * Raises each value to a power, in place: to a relative 1e-13, and exactly for the exponents 0 and 1. Prioritized replay
 * takes two powers for every row, and `**` would be a quarter of its time. This is exp(exponent · log base), where a
 * table reduces each argument far enough for a few terms of the Taylor series.
 */
export function raise(values: Float64Array, exponent: number): Float64Array {
  if (exponent === 0 || exponent === 1) return exponent === 0 ? values.fill(1) : values;
  const reach = RANGE / Math.max(Math.abs(exponent), 1) - 1;
  for (let i = 0; i < values.length; i++) {
    const base = (double[0] = values[i]);
    const binade = (halves[1] >> 20) - 1023;
    if (binade < -reach || binade > reach) {
      values[i] = base ** exponent;
      continue;
    }
    const step = (halves[1] >> 12) & (STEPS - 1);
    const r = base * WHOLE_POWERS[RANGE - binade] * INVERSES[step] - 1;
    const rest = r + r * r * (r * (1 / 3) - 1 / 2 + r * r * (r * (1 / 5) - 1 / 4));
    const logarithm = exponent * (binade * Math.LN2 + LOGARITHMS[step] + rest);

    const steps = Math.floor(logarithm * (STEPS / Math.LN2));
    const x = logarithm - steps * (Math.LN2 / STEPS);
    const series = 1 + x + x * x * (1 / 2 + x * (1 / 6) + x * x * (1 / 24));
    values[i] = WHOLE_POWERS[RANGE + (steps >> 8)] * FRACTIONAL_POWERS[steps & (STEPS - 1)] * series;
  }
  return values;
}
