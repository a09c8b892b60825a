import { mean } from '@rl/collectors/internal';
import { standardError } from '../trials.js';
import type { Baseline } from './baseline.js';
import type { Finding } from './finding.js';
import type { Finished } from './finished.js';
import { ratingStillRising } from './rating.js';
import { counted, longer, short } from './wording.js';

/* What the training curve tells. Changes are measured as shares of what the run gained, so units do not matter. */

/** A fall that matters, a rise since the middle of the run, one over its last fifth, and a change that is no change. */
const SHARE = { fall: 0.25, rise: 0.1, lateRise: 0.02, level: 0.05 };
/** The standard errors of a change. They are estimated from few points, so chance often reaches three. */
const ERRORS = 4;
const FIFTHS = 5;

/** The points of each fifth of the training, once there are enough. */
function fifths({ curve }: Finished): number[][] {
  const size = curve.length / FIFTHS;
  if (size < 2) return [];
  return Array.from({ length: FIFTHS }, (_, i) =>
    curve.slice(Math.round(i * size), Math.round((i + 1) * size)).map(({ returnMean }) => returnMean),
  );
}

function isAbove(higher: readonly number[], lower: readonly number[]): boolean {
  return mean(higher) - mean(lower) > ERRORS * Math.hypot(standardError(higher), standardError(lower));
}

/** Whether training was well above random play in these points, and the evaluation lost much of that. */
function outdoesEvaluation(points: readonly number[], { score }: Finished, random: Baseline): boolean {
  const loss = mean(points) - score.returnMean;
  const error = Math.hypot(standardError(points), score.returnStd / Math.sqrt(score.episodes));
  const matters = loss > SHARE.fall * (mean(points) - random.returnMean) && loss > ERRORS * error;
  return matters && isAbove(points, random.returns);
}

/** The returns of training say nothing if its opponents or its difficulty change, or if they mix those of rivals. */
function isComparable({ config, score, difficulty, ratings }: Finished): boolean {
  return !config.selfPlay && !ratings && difficulty === undefined && Object.keys(score.groupReturns ?? {}).length < 2;
}

/** Why the evaluation is well below what training had reached, if it is. */
export function lostGround(run: Finished, random: Baseline): Finding | undefined {
  const parts = isComparable(run) ? fifths(run) : [];
  if (parts.length === 0) return undefined;
  const best = parts.reduce((one, other) => (mean(other) > mean(one) ? other : one));
  if (!outdoesEvaluation(best, run, random)) return undefined;
  const end = parts[4].slice(-Math.ceil(parts[4].length / 4));
  if (mean(best) - mean(end) > SHARE.fall * (mean(best) - random.returnMean)) {
    const message =
      `Training collapsed: it did better earlier in the run, with a return of ${short(mean(best))}, and fell to ${short(mean(end))}. ` +
      'Take the best policy (--best), or train again with a lower learningRate.';
    return { kind: 'collapsed', message };
  }
  const { actions } = run.config;
  if (actions === 'auto') return undefined;
  const message = `It did better in training, with a return of ${short(mean(end))}, so actions: ${actions} may not suit this task. Leave actions at auto.`;
  return { kind: 'wrong-actions', message };
}

/** A policy whose every episode is as good as any stretch of its training has only exploration left to lose. */
function isAtTop({ score, curve }: Finished, random: Baseline): boolean {
  return (
    random.lead !== 'none' && score.returnStd === 0 && curve.every((point) => point.returnMean <= score.returnMean)
  );
}

/** Whether the run ended while it was still improving. */
export function stillRising(run: Finished, random: Baseline): Finding | undefined {
  if (run.ratings) return ratingStillRising(run);
  const [first, , middle, fourth, last] = isComparable(run) ? fifths(run) : [];
  if (!last || run.ending === 'plateau' || isAtTop(run, random)) return undefined;
  const gain = mean(last) - Math.min(mean(first), random.returnMean);
  const hasRisen = mean(last) - mean(middle) > SHARE.rise * gain && mean(last) - mean(fourth) > SHARE.lateRise * gain;
  if (!(hasRisen && mean(last) > mean(first) && isAbove(last, middle))) return undefined;
  const steps = longer(run.steps);
  const message =
    `The training return was still rising: from ${short(mean(middle))} in the middle of the run to ${short(mean(last))} at its end. ` +
    `Train for longer, such as ${counted(steps)} steps in all.`;
  return { kind: 'still-rising', message, steps };
}

/** Whether the curve is level since the middle of the run, and not just too noisy to tell. */
function isLevel(run: Finished, random: Baseline): boolean {
  const [, , middle, , last] = isComparable(run) ? fifths(run) : [];
  if (!last) return false;
  const lead = mean(last) - random.returnMean;
  const error = Math.hypot(standardError(last), standardError(middle));
  return Math.max(Math.abs(mean(last) - mean(middle)), error) < SHARE.level * lead;
}

/** Whether a run that beats random play has stopped improving. */
export function plateau(run: Finished, random: Baseline): Finding | undefined {
  if (run.ending !== 'plateau' && !isLevel(run, random)) return undefined;
  const above = random.lead === 'overwhelming' ? 'well above' : 'above';
  return {
    kind: 'plateau',
    message: `The return levelled off at ${short(run.score.returnMean)}, ${above} the ${short(random.returnMean)} of random play.`,
  };
}
