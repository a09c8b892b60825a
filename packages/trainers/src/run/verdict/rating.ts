import type { Finding } from './finding.js';
import type { Finished } from './finished.js';
import { counted, longer } from './wording.js';

/** One rating is off by about 25 Elo points, so chance seldom lifts one this far above another. */
const CLEAR_RISE = 100;
/** As shares of the last rating: a rise over the second half of the run, and one since its last fifth began. */
const SHARE = { rise: 0.1, lateRise: 0.02 };

/** Whether a run that rates itself ended while it was still improving. */
export function ratingStillRising({ ratings = [], steps: taken }: Finished): Finding | undefined {
  const measured = ratings.slice(1);
  const last = measured.pop();
  const middle = measured.findLast(({ steps }) => steps <= 0.6 * taken);
  const late = measured.findLast(({ steps }) => steps <= 0.8 * taken);
  if (!last || !middle || !late) return undefined;
  const hasRisen = last.rating - middle.rating > Math.max(CLEAR_RISE, SHARE.rise * last.rating);
  if (!hasRisen || last.rating - late.rating <= SHARE.lateRise * last.rating) return undefined;
  const steps = longer(taken);
  const message =
    `The rating was still rising: from ${Math.round(middle.rating)} at step ${counted(middle.steps)} to ${Math.round(last.rating)} at the end. ` +
    `Train for longer, such as ${counted(steps)} steps in all.`;
  return { kind: 'still-rising', message, steps };
}
