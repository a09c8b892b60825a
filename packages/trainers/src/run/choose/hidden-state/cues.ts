import { LEVELS, type Column, type Columns } from './columns.js';
import { halves, percent, recall, shareExplained, type Margin } from './held-out.js';
import { rowsWhere, type History } from './history.js';
import { grow, leavesBy, predictions, type Feature, type Growth, type Leaf } from './trees.js';

/* Something that was shown earlier decides a reward, or whether the episode ends. */

/** Where the present explains nearly all, the past can help just by standing in for what the trees have missed. */
const MARGINS: Margin[] = [
  { unexplained: 0.25, explained: 0.15 },
  { unexplained: 0.02, explained: 0.75 },
];
/** A target that changes often needs fewer rows: as many as have this many changes, times the columns. */
const MOST_WORK = 30_000;
const LEAST_CHANGES = 1500;
/** A cue often matters only together with something present, which does not matter alone and so is not split by. */
const FINE: Growth = { depth: 8, leastRows: 30, mustBeClear: false };
const COARSE: Growth = { depth: 10, leastRows: 4, mustBeClear: true };
const LAST: Growth = { depth: 4, leastRows: 3, mustBeClear: true };
/** How many of an episode's first steps and of its latest are read: in a narrow observation, and in a wide one. */
const STEPS = { narrow: 5, wide: 2 };
const NARROW = 12;

/** For each row, the latest row of its episode in which a column had another level, or else the row itself. */
function beforeLastChange({ age }: History, { levels }: Column): Int32Array {
  const source = new Int32Array(levels.length);
  for (let row = 0, before = -1; row < levels.length; row++) {
    if (age[row] === 0) before = -1;
    else if (levels[row] !== levels[row - 1]) before = row - 1;
    source[row] = before < 0 ? row : before;
  }
  return source;
}

/** Whether a number passes through its levels in small steps. Its latest values then only tell it more exactly. */
function isSmooth({ levels }: Column): boolean {
  const changes = rowsWhere(levels.length, (row) => row > 0 && levels[row] !== levels[row - 1]);
  const distance = changes.reduce((sum, row) => sum + Math.abs(levels[row] - levels[row - 1]), 0);
  return levels.includes(LEVELS - 1) && distance / changes.length < LEVELS / 6;
}

/** Each number in an episode's first steps, in its latest, and before it last changed, or before a flag did. */
function pastFeatures(history: History, { rows, observation }: Columns): Feature[] {
  const { age } = history;
  const isNarrow = observation.length <= NARROW;
  const all = rowsWhere(rows, () => true);
  const length = isNarrow ? STEPS.narrow : STEPS.wide;
  const first = Array.from({ length }, (_, step) => all.map((row) => row - Math.max(age[row] - step, 0)));
  const latest = Array.from({ length }, (_, step) => all.map((row) => row - Math.min(age[row], step + 1)));
  const own = observation.map((column) => beforeLastChange(history, column));
  const flags = own.filter((_, i) => isNarrow && observation[i].levels.every((level) => level < 2));
  return observation.flatMap((column, i) => {
    const sources = isSmooth(column) ? first.slice(0, 1) : new Set([...first, ...latest, own[i], ...flags]);
    return [...sources].map((source) => ({ levels: column.levels, source }));
  });
}

/** Each half of the episodes is predicted from the other. */
function explainedByPast(
  history: History,
  columns: Columns,
  past: Feature[],
  target: ArrayLike<number>,
): number | undefined {
  const { present } = columns;
  const changes = rowsWhere(columns.rows, (row) => row > 0 && target[row] !== target[row - 1]);
  if (changes.length === 0) return undefined;
  const rows = changes[Math.max(Math.floor(MOST_WORK / present.length), LEAST_CHANGES)] ?? columns.rows;
  const all = rowsWhere(rows, () => true);
  const folds = [0, 1].map((half) => halves(history, all, half));
  const start = folds.flatMap(([fitted, heldOut]) => leavesBy(history.move, fitted, heldOut, target));
  const coarse = grow(start, target, present, COARSE);
  const fine = grow(coarse, target, present, FINE);
  const predict = (leaves: Leaf[]): Float64Array => predictions(leaves, rows);
  const plain = [coarse, fine, grow(fine, target, present, LAST)].map(predict);
  const recalled = folds.map(([fitted]) => recall(history, fitted, target, plain[0]));
  return shareExplained(
    history,
    {
      target,
      heldOut: all,
      present: [...plain, plain[0].map((_, row) => recalled[history.episode[row] % 2][row])],
      past: [coarse, fine].map((leaves) => predict(grow(leaves, target, [...present, ...past], LAST))),
    },
    MARGINS,
  );
}

/** Whether trees predict the reward, or the end of the episode, better with earlier observations than without. */
export function earlierCue(history: History, columns: Columns): string | undefined {
  const past = pastFeatures(history, columns);
  const reward = explainedByPast(history, columns, past, history.reward);
  if (reward !== undefined)
    return `Earlier observations explain ${percent(reward)} of the differences in reward that the present one cannot.`;
  const isNarrow = columns.observation.length <= NARROW;
  const ending = isNarrow ? explainedByPast(history, columns, past, Float32Array.from(history.terminated)) : undefined;
  return ending === undefined
    ? undefined
    : 'Earlier observations tell which action ends an episode, and the present one does not.';
}
