import { isSignificant, percent } from './held-out.js';
import { isInside, numbered, rowsWhere, type History } from './history.js';

/*
 * Where observations repeat exactly, no model is needed. If they hide nothing, then an earlier step with the same
 * observation and action predicts what follows equally well, whatever came before it.
 */

/** The least share of the compared steps that the same past predicts and another does not. */
const MARGIN = 0.15;
/** The most steps to compare, and the most numbers in their observations. */
const MOST = { steps: 3000, numbers: 2_000_000 };

/**
 * Whether two steps from the same observation each made a change that the other did not. If one merely did more, the
 * cause is usually a timer, such as that of the enemies' moves, and a policy does well without knowing it.
 */
function conflict({ observation, view }: History, first: number, second: number): boolean {
  if (view[first + 1] === view[second + 1]) return false;
  let firstDidMore = false;
  let secondDidMore = false;
  for (const { size, data } of observation) {
    for (let i = 0; i < size; i++) {
      const one = data[(first + 1) * size + i];
      const other = data[(second + 1) * size + i];
      if (one === other) continue;
      firstDidMore ||= one !== data[first * size + i];
      secondDidMore ||= other !== data[first * size + i];
    }
  }
  return firstDidMore && secondDidMore;
}

/** For each row, the last observation of its episode that differed from its own, or −1. */
function viewsBefore({ rows, age, view }: History): Int32Array {
  const before = new Int32Array(rows).fill(-1);
  for (let row = 0; row < rows; row++)
    if (age[row] > 0) before[row] = view[row] === view[row - 1] ? before[row - 1] : view[row - 1];
  return before;
}

/** Predicts each step by two of other episodes: one that came from the same observation as it did, and one that did not. */
export function differentOutcomes(history: History): string | undefined {
  const { rows, situation, episode, observation } = history;
  const before = viewsBefore(history);
  const path = numbered(rows, (row) => situation[row] * (rows + 1) + before[row] + 1);
  const lastOnPath = new Int32Array(rows).fill(-1);
  const lastInSituation = new Int32Array(rows).fill(-1);
  const usable = rowsWhere(rows - 1, (row) => isInside(history, row) && before[row] >= 0);
  const width = observation.reduce((sum, { size }) => sum + size, 0);
  const most = Math.min(MOST.steps, MOST.numbers / width);
  const compared: number[] = [];
  const gains: number[] = [];
  let remembered = 0;
  for (const row of usable) {
    if (compared.length >= most) break;
    for (; episode[usable[remembered]] < episode[row]; remembered++) {
      const earlier = usable[remembered];
      lastOnPath[path[earlier]] = lastInSituation[situation[earlier]] = earlier;
    }
    const alike = lastOnPath[path[row]];
    const any = lastInSituation[situation[row]];
    if (alike < 0) continue;
    compared.push(row);
    gains.push(any === alike ? 0 : Number(conflict(history, row, any)) - Number(conflict(history, row, alike)));
  }
  const share = gains.reduce((sum, gain) => sum + gain, 0) / gains.length;
  if (!(share > MARGIN && isSignificant(history, compared, gains))) return undefined;
  return `The same observation and action lead to different next observations, and in ${percent(share)} of such steps the one before tells which.`;
}
