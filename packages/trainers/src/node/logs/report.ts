import { withDigits } from '@rl/envs/internal';
import { columnTitle, formatCount, formatNumber, reportPage } from '@rl/viewer/internal/report';
import type { AdviceItem, PackedReplay, ReportData } from '@rl/viewer/internal/report';
import { NO_STEP_LIMIT } from '../../run/budget/options.js';
import type { RunConfig, RunSummary } from '../../run/summary.js';
import type { Row } from './row.js';

/** What a report says about its run, as far as that is known. */
export interface Reported {
  /** How the command line names the environment. */
  readonly env?: string;
  /** The environment's own name. */
  readonly id?: string;
  readonly config?: RunConfig;
  readonly summary?: RunSummary;
}

const MOST_POINTS = 600;
const COUNTERS = ['time', 'seconds', 'updates', 'episodes'];
const FAILURE = 'no-better-than-random';

/** The entries of a summary that the table of the result shows, in its order. */
const TITLES: { readonly [Key in keyof RunSummary]?: string } = {
  returnMean: 'Mean return',
  returnStd: 'Standard deviation of the returns',
  randomReturnMean: 'Mean return of random play',
  lengthMean: 'Mean length of an episode',
  episodes: 'Episodes of the evaluation',
  games: 'Games against random play',
  groupReturns: 'Mean return of each group',
  cutOff: 'An episode was cut off',
  difficulty: 'Difficulty reached',
  actions: 'Actions',
  actionTrial: 'Trial of greedy and sampled actions',
  ending: 'Ended by',
  steps: 'Steps',
  updates: 'Updates',
  trainSeconds: 'Seconds of training',
  compileSeconds: 'Of those, compiling',
  runtime: 'Runtime',
  weightsSha256: 'SHA-256 of the weights',
};

const sixDigits = (value: number): number => withDigits(value, 6);

/** A run's findings, each with the command that follows it, if there is one. */
function adviceOf({ env, config, summary }: Reported): AdviceItem[] {
  return (summary?.findings ?? []).map(({ kind, message, steps }) => {
    // Only a run that knows its environment by name can go on from the command line.
    if (steps === undefined || env === undefined) return { kind, message };
    const command = `rl train --resume . --steps ${steps}${config?.remote ? ' --redis URL' : ''}`;
    return { kind, message: `${message} In this folder, run:`, command };
  });
}

/** Every nth of some rows, up to the last. */
function thinned(rows: readonly Row[]): Row[] {
  const stride = Math.ceil(rows.length / MOST_POINTS);
  return rows.filter((_, i) => (rows.length - 1 - i) % stride === 0);
}

function curvesOf(rows: readonly Row[], summary: RunSummary | undefined): ReportData['curves'] {
  const evaluated = rows.filter((row) => Object.keys(row).some((name) => name.startsWith('evaluation.')));
  const kept = new Set([...thinned(rows), ...thinned(evaluated)]);
  const bySteps = new Map<number, ReportData['curves']['rows'][number]>();
  for (const { steps, ...row } of kept) {
    // The log repeats a rating until the next, and may end before the last.
    const names = Object.keys(row).filter(
      (name) => !COUNTERS.includes(name) && !(name === 'rating' && summary?.ratings),
    );
    bySteps.set(steps, {
      ...Object.fromEntries(names.map((name) => [name, row[name] && sixDigits(row[name])])),
      steps,
    });
  }
  // The saved policy's score goes beside the training's. Scheduled evaluations may be of another environment.
  if (summary && !summary.ratings && evaluated.length === 0) {
    const { steps, returnMean } = summary;
    bySteps.set(steps, { ...bySteps.get(steps), steps, 'evaluation.returnMean': returnMean });
  }
  for (const { steps, rating } of summary?.ratings ?? []) bySteps.set(steps, { ...bySteps.get(steps), steps, rating });
  return { rows: [...bySteps.values()].sort((a, b) => a.steps - b.steps), randomReturn: summary?.randomReturnMean };
}

function textOf(value: unknown): string {
  if (typeof value === 'number') return String(sixDigits(value));
  if (typeof value === 'string') return value;
  if (typeof value === 'function') return '(function)';
  return JSON.stringify(value, (_, entry: unknown) => (typeof entry === 'number' ? sixDigits(entry) : entry));
}

const settingRows = (entries: object): [string, string][] =>
  Object.entries(entries).flatMap(([key, value]) => (value === undefined ? [] : [[key, textOf(value)]]));

/** A result is for reading, unlike a setting, which is for copying. */
function readable(value: unknown): string {
  if (typeof value === 'number') return Number.isInteger(value) ? formatCount(value) : formatNumber(value);
  if (typeof value !== 'object' || value === null) return value === true ? 'yes' : String(value);
  return Object.entries(value)
    .map(([name, entry]) => `${name} ${readable(entry)}`)
    .join(', ');
}

function resultRows(summary: RunSummary | undefined): [string, string][] {
  const titled = Object.entries(TITLES).map(([key, title]) => [title, summary?.[key as keyof RunSummary]] as const);
  const reported = Object.entries(summary?.info ?? {}).map(
    ([name, value]) => [columnTitle(`info.${name}`).title, value] as const,
  );
  return [...titled, ...reported].flatMap(([title, value]) => (value === undefined ? [] : [[title, readable(value)]]));
}

function sentencesOf({ config, summary }: Reported, end: number): string[] {
  if (!summary) {
    const limit = config && config.steps < NO_STEP_LIMIT ? ` of ${formatCount(config.steps)}` : '';
    return [`Not finished: at step ${formatCount(end)}${limit}.`];
  }
  const { returnMean, randomReturnMean, episodes, steps } = summary;
  const rating = summary.ratings?.at(-1)?.rating;
  return [
    `A mean return of ${formatNumber(returnMean)} over ${formatCount(episodes)} episodes, after ${formatCount(steps)} steps.`,
    ...(randomReturnMean === undefined ? [] : [`Random play returns ${formatNumber(randomReturnMean)}.`]),
    ...(rating === undefined ? [] : [`Its rating is ${Math.round(rating)} Elo points above its first network.`]),
  ];
}

/** One page with a run's result, findings, replays, curves and settings. A stored run may have a warning and no findings. */
export function reportOf(rows: readonly Row[], about: Reported, replays: readonly PackedReplay[] = []): string {
  const { env, id, config, summary } = about;
  // The way from the run's folder to a module says nothing.
  const task = env?.replace(/^[./].*\//, '') ?? id;
  const advice = adviceOf(about);
  const { options, ...run } = config ?? {};
  const unlimited = config?.steps === NO_STEP_LIMIT && { steps: 'no limit' };
  return reportPage({
    title: [config?.algorithm ?? 'A run', task].filter(Boolean).join(' on '),
    warning: advice.find(({ kind }) => kind === FAILURE)?.message ?? summary?.warning,
    sentences: sentencesOf(about, rows.at(-1)?.steps ?? 0),
    isFinished: summary !== undefined,
    advice: advice.filter(({ kind }) => kind !== FAILURE),
    choices: (summary?.choices ?? []).map(({ settings, message }) => ({
      message: `${message} (${settings.join(', ')})`,
    })),
    replays,
    curves: curvesOf(rows, summary),
    tables: [
      ['Result', resultRows(summary)],
      ['Settings', settingRows({ environment: id, ...run, ...unlimited, ...options })],
    ],
  });
}
