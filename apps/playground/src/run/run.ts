import { formatNumber, formatShort } from '@rl/viewer';
import type { LogRow, RunPlan, RunProgress, RunResult, RunSettings, SealedPolicy } from '../sandbox/index.js';

/** A game as it was when the user ran it. */
export interface GameVersion {
  readonly title: string;
  readonly source: string;
  readonly goodReturn?: number;
}

/** A run as plain data, which is what the browser stores. It grows while the run lasts. */
export interface Run {
  /** From 1, in the order of their start. */
  readonly number: number;
  readonly game: GameVersion;
  readonly settings: RunSettings;
  readonly rows: LogRow[];
  randomReturn?: number;
  plan?: RunPlan;
  progress?: RunProgress;
  /** The newest policy, and the steps that it has learned from. */
  latest?: { readonly policy: SealedPolicy; readonly steps: number };
  /** Only for a run that reached its end. */
  result?: Omit<RunResult, 'policy'>;
}

export const runTitle = ({ number, game }: Run): string => `Run ${number}: ${game.title}`;

/** The steps that a run will take. One that chooses its own length mostly ends long before its limit, so it has none. */
export const knownLength = ({ settings, progress }: Run): number | undefined =>
  settings.steps === undefined ? undefined : progress?.totalSteps;

/** Such as `ppo · seed 0 · 100K steps · return 500`. */
export function runSummary({ plan, settings, latest, result }: Run): string {
  return [
    ...(plan ? [plan.algorithm] : []),
    `seed ${settings.seed}`,
    `${formatShort(latest?.steps ?? 0)} steps`,
    result ? `return ${formatNumber(result.returnMean)}` : 'not finished',
  ].join(' · ');
}

/** How a run went, in a sentence or two. */
export function verdict({ returnMean, episodes, randomReturnMean, games }: NonNullable<Run['result']>): string {
  const score = `The bot's mean return is ${formatNumber(returnMean)} over ${episodes} test episodes.`;
  if (games) return `${score} Against random play it won ${games.wins}, drew ${games.draws} and lost ${games.losses}.`;
  return randomReturnMean === undefined ? score : `${score} Random play gets ${formatNumber(randomReturnMean)}.`;
}
