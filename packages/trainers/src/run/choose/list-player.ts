import { isFilled } from '../../model/inputs/list.js';
import type { ListInput } from '../../model/inputs/settings.js';
import { tally } from './cell-codes.js';
import { entriesIn, plainEntries, type Coordinate } from './entries.js';
import { best, CONTROLLED, type Sample } from './sample.js';
import type { Things } from './things.js';

/*
 * Finds which columns of a list are positions, and which numbers of the observation are the player's. Games end and pay
 * when things touch the player, so with the right ones the nearest thing is much nearer at such steps than at others.
 */

/** Columns, and the player's coordinate for each. Without `player`, the positions are relative already. */
interface Pairing {
  readonly position: readonly number[];
  readonly player?: readonly Coordinate[];
}

/** The steps of each kind that are measured, and the fewest events that count as evidence. */
const STEPS = { most: 200, least: 5 };
/** Evidence is how much nearer the nearest thing is at events, as a logarithm. */
const CLEAR_EVIDENCE = 0.2;
/** In standard deviations: distances below this count alike. */
const TOUCHING = 0.1;
/** Each axis of a position in the plane is evidence by itself too, so the pair gets this much more weight. */
const PLANE_WEIGHT = 1.5;
/** Positions are looked for in the first columns only. */
const MOST_COLUMNS = 8;

const thinned = (steps: readonly number[]): number[] => {
  const every = Math.ceil(steps.length / STEPS.most);
  return steps.filter((_, i) => i % every === 0);
};

/**
 * The mean logarithm of the distance to the nearest thing, with its standard error. Steps without things do not count.
 *
 * @param shift - Takes the player from the step so many places further on in `steps`.
 */
function nearness(
  things: Things,
  { position, player }: Pairing,
  observation: unknown,
  steps: readonly number[],
  shift = 0,
): number[] {
  const { array, slots, columns, padding, deviations } = things;
  const values = array.values(observation);
  const readers = player?.map(({ reader }) => reader(observation));
  const firstSlot = player?.[0].entry.array === array.name ? 1 : 0;
  const logs = steps.flatMap((step, place) => {
    const playerStep = steps[(place + shift) % steps.length];
    let nearest = Infinity;
    for (let slot = firstSlot; slot < slots; slot++) {
      const at = (step * slots + slot) * columns;
      if (!isFilled(values, at, columns, padding)) continue;
      let square = 0;
      position.forEach((c, i) => (square += ((values[at + c] - (readers?.[i](playerStep) ?? 0)) / deviations[c]) ** 2));
      nearest = Math.min(nearest, square);
    }
    return nearest < Infinity ? [Math.log(Math.sqrt(nearest) + TOUCHING)] : [];
  });
  const mean = logs.reduce((a, b) => a + b, 0) / logs.length;
  const variance = logs.reduce((sum, x) => sum + (x - mean) ** 2, 0) / logs.length;
  return logs.length < STEPS.least ? [NaN, NaN] : [mean, Math.sqrt(variance / logs.length)];
}

/** Whether a number that moves could be in the units of a column. */
function isInRange(things: Things, column: number, { reader }: Coordinate, sample: Sample): boolean {
  const read = reader(sample.observation);
  const values = thinned(Array.from({ length: sample.steps }, (_, step) => step)).map(read);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [mean, deviation] = [things.means[column], things.deviations[column]];
  return high - low > 0.1 * deviation && Math.max(mean - low, high - mean) < 4 * deviation;
}

/** Whether the actions move the first thing, and far more than the second. */
function isPlayerFirst({ array, slots, columns }: Things, sample: Sample): boolean {
  const control = (slot: number): number[] =>
    entriesIn(array, Math.min(columns, MOST_COLUMNS), slot * columns).map(({ reader }) =>
      sample.control((observation) => {
        const read = reader(observation);
        return (step) => [read(step)];
      }),
    );
  const first = Math.max(...control(0));
  return slots > 1 && first > CONTROLLED && first > 2 * Math.max(...control(1));
}

/** Whether a number could tell the slot that the player is at, as the lane of a road does. */
function countsSlots({ reader }: Coordinate, { slots }: Things, sample: Sample): boolean {
  const seen = [...(tally(sample.steps, reader(sample.observation))?.keys() ?? [])];
  return seen.length > 2 && seen.every((value) => Number.isInteger(value) && value >= -1 && value <= slots + 1);
}

/** Pairs of neighbouring columns come before single ones, and a player's numbers before none. */
function pairings(things: Things, numbers: readonly Coordinate[], sample: Sample): Pairing[] {
  const columns = Array.from({ length: Math.min(things.columns, MOST_COLUMNS) }, (_, column) => column).filter(
    (column) => things.deviations[column] > 0,
  );
  const fitting = numbers.map((number) => columns.filter((column) => isInRange(things, column, number, sample)));
  const matched = (axes: number): Pairing[] =>
    numbers.flatMap((_, i) =>
      fitting[i]
        .filter((column) => axes === 1 || fitting[i + 1]?.includes(column + 1))
        .map((column) => ({ position: [column, column + 1].slice(0, axes), player: numbers.slice(i, i + axes) })),
    );
  const centred = columns
    .filter((column) => Math.abs(things.means[column]) < things.deviations[column])
    .filter((column) => things.filled.some((value, i) => value < 0 && i % things.columns === column));
  const relative = centred.filter((column) => centred.includes(column + 1));
  return [...matched(2), ...matched(1), ...relative.map((column) => ({ position: [column, column + 1] }))];
}

/** The positions in a list, and whether they leave something for the slots to tell. */
export function listPlayer(things: Things, sample: Sample): Pick<ListInput, 'ordered' | 'position' | 'player'> {
  const plain = plainEntries(sample);
  const isFirst = isPlayerFirst(things, sample);
  const numbers = isFirst ? entriesIn(things.array, Math.min(things.columns, MOST_COLUMNS)) : plain;
  const candidates = pairings(things, numbers, sample);
  const events = sample.events().map(thinned);
  const usual = thinned(Array.from({ length: sample.steps }, (_, step) => step));
  const evidence = (pairing: Pairing): number => {
    const gains = events.map((steps) => {
      // Events may come when there are more things, so they are compared with themselves, with the player moved elsewhere.
      const [far] = pairing.player
        ? nearness(things, pairing, sample.observation, steps, steps.length >> 1)
        : nearness(things, pairing, sample.observation, usual);
      const [near, error] = nearness(things, pairing, sample.observation, steps);
      return far - near - error || 0;
    });
    return Math.max(...gains);
  };
  const weighted = (pairing: Pairing): number => {
    const { position, player } = pairing;
    if (position.length === 1) return evidence(pairing);
    const whole = PLANE_WEIGHT * evidence(pairing);
    if (!player || whole <= CLEAR_EVIDENCE) return whole;
    // On a grid, one axis is often equal at an event, which makes it look better than both.
    const [first, second] = position.map((column, i) => evidence({ position: [column], player: [player[i]] }));
    return Math.min(first, second) > CLEAR_EVIDENCE ? Math.max(whole, first + second) : whole;
  };
  const evident = best(candidates, weighted, CLEAR_EVIDENCE);
  const found = evident ?? candidates.at(0);
  const isLocated =
    (evident || found?.position.length === 2) && !plain.some((number) => countsSlots(number, things, sample));
  const areCards = evident?.position.length !== 2 && tally(things.filled.length, (i) => things.filled[i]) !== undefined;
  return {
    ...(((isFirst && !found?.player) || areCards || !(things.isPacked || isLocated)) && { ordered: true }),
    ...(found && { position: found.position }),
    ...(found?.player && { player: found.player.map(({ entry }) => entry) }),
  };
}
