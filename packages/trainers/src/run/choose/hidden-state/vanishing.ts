import type { Column, Columns } from './columns.js';
import { halves, squaredErrors, total } from './held-out.js';
import { rowsWhere, type History } from './history.js';
import { grow, leavesBy, predictions, type Growth } from './trees.js';

/*
 * Each episode starts by showing something, which is then taken out of view. Random play may never earn what that is
 * good for, such as a hidden target, so here it is the sight itself that the next observation fails to predict.
 */

/** The most steps that it is shown for, and the least share of all steps that come after. */
const SHOWN = { mostSteps: 20, leastAfter: 0.3 };
/** A place is blank if it has no more values than this: say a floor, a wall and a player. */
const BLANK_LEVELS = 3;
const LEAST_EPISODES = 30;
const LEAST_SIGHTINGS = 4;
/** The least share of episodes that show something other than the usual, and of its variance that the next observation leaves unexplained. */
const MARGIN = { episodes: 0.3, unexplained: 0.85 };
const TREES: Growth = { depth: 6, leastRows: 2, mustBeClear: true };
const CANDIDATES = 4;

/** For each level of a column, the latest step of an episode at which it was seen. */
function lastSeen({ age }: History, { levels }: Column): number[] {
  const ages: number[] = [];
  for (let row = 0; row < levels.length; row++) if (!(ages[levels[row]] >= age[row])) ages[levels[row]] = age[row];
  return ages;
}

/** Whether the observations of these rows fail to tell the target. */
function isUntold(
  history: History,
  { observation, rows: all }: Columns,
  rows: Int32Array,
  target: Float64Array,
): boolean {
  const none = new Int32Array(all);
  const start = [0, 1].flatMap((half) => leavesBy(none, ...halves(history, rows, half), target));
  const error = (leaves: typeof start): number => total(squaredErrors(target, predictions(leaves, all), rows));
  return error(grow(start, target, observation, TREES)) > MARGIN.unexplained * error(start);
}

/** Looks for values that are never seen after some step, differ between episodes, and leave no trace in the step after. */
export function vanishingSight(history: History, columns: Columns): string | undefined {
  const ages = columns.observation.map((column) => lastSeen(history, column));
  for (let steps = 1, later = columns.rows; steps <= SHOWN.mostSteps; steps++) {
    later -= rowsWhere(columns.rows, (row) => history.age[row] === steps - 1).length;
    const after = rowsWhere(columns.rows, (row) => history.age[row] === steps);
    if (after.length < LEAST_EPISODES || later < SHOWN.leastAfter * columns.rows) break;
    const sights = columns.observation.flatMap(({ name, levels }, i) => {
      if (!ages[i].includes(steps - 1) || ages[i].filter((age) => age >= steps).length > BLANK_LEVELS) return [];
      const target = new Float64Array(columns.rows);
      for (const row of after) if (ages[i][levels[row - 1]] < steps) target[row] = levels[row - 1] + 1;
      const median = new Float64Array(after).map((row) => target[row]).sort()[after.length >> 1];
      return [{ name, target, unusual: after.filter((row) => target[row] !== median) }];
    });
    if (new Set(sights.flatMap(({ unusual }) => [...unusual])).size < MARGIN.episodes * after.length) continue;
    const tested = sights
      .filter(({ unusual }) => unusual.length >= LEAST_SIGHTINGS)
      .sort((a, b) => b.unusual.length - a.unusual.length)
      .slice(0, CANDIDATES);
    if (tested.length === 0 || !tested.every(({ target }) => isUntold(history, columns, after, target))) continue;
    const when = steps === 1 ? 'first step' : `first ${steps} steps`;
    return `Something is shown only in an episode's ${when} (${tested[0].name}), and the observation after that does not tell what it was.`;
  }
  return undefined;
}
