/** A measured value, and its 95% confidence interval. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** The games that began alike, and so are not independent of each other. */
export interface Round {
  /** How many of them ended. */
  readonly finished: number;
  /** What the player took in those, of one point for each. */
  readonly points: number;
}

/** A normal draw is within so many standard deviations 95% of the time. */
const Z = 1.959964;

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/**
 * The share of the points, from 0 to 1. The interval is that of Agresti and Coull (1998) with a round as the sample: the
 * normal one, after z²/2 rounds have been added that were lost and as many that were won. So it has a width even if
 * all rounds ended alike.
 *
 * @param size - The games in a round.
 */
export function estimateShare(rounds: readonly Round[], size: number): Estimate {
  const points = total(rounds.map((round) => round.points));
  const finished = total(rounds.map((round) => round.finished));
  const added = (Z * Z) / 2;
  const weight = finished / size + 2 * added;
  const centre = (points / size + added) / weight;
  const squares = total(rounds.map((round) => ((round.points - centre * round.finished) / size) ** 2));
  const margin = (Z * Math.sqrt(squares + added * (centre ** 2 + (1 - centre) ** 2))) / weight;
  return { value: points / finished, low: Math.max(centre - margin, 0), high: Math.min(centre + margin, 1) };
}

/** The lead in Elo points with which a player takes this share from some equal rivals: 400 log₁₀(rivals · s / (1 − s)). */
export function estimateElo({ value, low, high }: Estimate, rivals: number): Estimate {
  const lead = (share: number): number => 400 * Math.log10((rivals * share) / (1 - share));
  return { value: lead(value), low: lead(low), high: lead(high) };
}
