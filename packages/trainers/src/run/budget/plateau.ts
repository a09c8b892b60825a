import type { Episode } from '@rl/collectors';
import { mean } from '@rl/collectors/internal';
import type { State, Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { Stretch } from '../curve.js';

/* Decides from training returns whether a run has stopped improving. Returns count only as shares of the run's whole gain. */

/** The episodes that begin within these steps show where a run starts. The first that end would be the short ones. */
const START = { steps: 4096, shareOfCap: 0.02 };
/** The standard errors by which a run must be above its start. The test is repeated often, so chance must not pass it. */
const LEARNED = 5;
/** No plateau counts before this share of the cap, within these bounds; but at the latest after `latest` of the cap. */
const PATIENCE = { share: 1 / 8, least: 200_000, most: 2_000_000, latest: 1 / 4 };
/** A run at the highest return that any episode has had needs only this share of that. */
const PATIENCE_AT_TOP = 1 / 32;
/** A run that has never had a positive return, but only 0, may not have found its reward, and needs this multiple. */
const PATIENCE_AT_ZERO = 4;
/** Gains over the last half of a run: one that does not count, one that must be ruled out, and a fall to wait through. */
const GAIN = { negligible: 0.02, ruledOut: 0.05, fall: -0.1 };
/** The last half is judged in this many blocks, of which at least `least` must have episodes. */
const BLOCKS = { count: 10, least: 5 };
const LEAST_EPISODES = 20;

const SAVED = ['startCount', 'startSum', 'count', 'average', 'squares', 'best'] as const;

function joined(stretches: readonly Stretch[]): { count: number; level: number } {
  const count = stretches.reduce((total, stretch) => total + stretch.count, 0);
  return { count, level: stretches.reduce((total, { sum }) => total + sum, 0) / count };
}

const between = (stretches: readonly Stretch[], from: number, to: number): Stretch[] =>
  stretches.filter(({ steps }) => steps > from && steps <= to);

/** Whether a line through the last half of a run is level, beyond doubt, and its last block has not left that line. */
function isLevel(stretches: readonly Stretch[], steps: number, wholeGain: number): boolean {
  const edge = (block: number): number => (steps / 2) * (1 + block / BLOCKS.count);
  const blocks = Array.from({ length: BLOCKS.count }, (_, i) => ({
    x: i / BLOCKS.count,
    ...joined(between(stretches, edge(i), edge(i + 1))),
  })).filter(({ count }) => count > 0);
  if (blocks.length < BLOCKS.least) return false;
  const meanX = mean(blocks.map(({ x }) => x));
  const meanLevel = mean(blocks.map(({ level }) => level));
  const points = blocks.map(({ x, level }) => ({ x: x - meanX, y: (level - meanLevel) / wholeGain }));
  const spread = mean(points.map(({ x }) => x * x));
  const gain = mean(points.map(({ x, y }) => x * y)) / spread;
  const error = Math.sqrt(mean(points.map(({ x, y }) => (y - gain * x) ** 2)) / spread / (points.length - 2));
  const isFlat = gain < GAIN.negligible && gain > GAIN.fall && gain + 2 * error < GAIN.ruledOut;
  return isFlat && Math.abs(points.at(-1)!.y) < GAIN.ruledOut;
}

/** Watches a run's episodes, and tells when it has learned something and then stopped. In doubt, the run goes on. */
export class Plateau implements Stateful {
  private startCount = 0;
  private startSum = 0;
  /** Of all returns: their number, their mean, and the sum of their squared deviations. */
  private count = 0;
  private average = 0;
  private squares = 0;
  /** The highest return at full difficulty. */
  private best = -Number.MAX_VALUE;

  /**
   * @param envs - How many environments share the run's steps.
   * @param hasCurriculum - Such a run has learned once it is at full difficulty, even if it began with higher returns.
   */
  constructor(
    private readonly cap: number,
    private readonly envs: number,
    private readonly hasCurriculum: boolean,
  ) {}

  add(episodes: readonly Episode[]): void {
    const isFirst = this.count === 0;
    const startEnd = Math.min(START.steps, START.shareOfCap * this.cap);
    for (const { return: value, endStep, length, difficulty = 1 } of episodes) {
      if (isFirst || endStep - length * this.envs <= startEnd) {
        this.startCount++;
        this.startSum += value;
      }
      if (difficulty === 1 && value > this.best) this.best = value;
      const deviation = value - this.average;
      this.average += deviation / ++this.count;
      this.squares += deviation * (value - this.average);
    }
  }

  /** @param stretches - The run's curve up to `steps`. */
  isReached(stretches: readonly Stretch[], steps: number): boolean {
    const recent = joined(between(stretches, 0.75 * steps, Infinity));
    if (recent.count < LEAST_EPISODES) return false;
    const rise = recent.level - this.startSum / this.startCount;
    const deviation = Math.sqrt(this.squares / this.count);
    const hasRisen = rise > LEARNED * deviation * Math.sqrt(1 / this.startCount + 1 / recent.count);
    if (!hasRisen && !this.hasCurriculum) return false;
    const wholeGain = this.hasCurriculum ? Math.max(rise, deviation) : rise;
    const usual = Math.min(Math.max(PATIENCE.share * this.cap, PATIENCE.least), PATIENCE.most);
    const patience = Math.min(usual, PATIENCE.latest * this.cap);
    if (this.best === 0 && steps < PATIENCE_AT_ZERO * patience) return false;
    const isAtTop = this.best - recent.level <= GAIN.negligible * wholeGain;
    if (isAtTop) return steps >= PATIENCE_AT_TOP * patience;
    return steps >= patience && isLevel(stretches, steps, wholeGain);
  }

  saveState(): State {
    return Object.fromEntries(SAVED.map((key) => [key, this[key]]));
  }

  restoreState(state: State): void {
    const saved = new StateReader('the plateau', state, SAVED);
    for (const key of SAVED) this[key] = saved.number(key);
  }
}
