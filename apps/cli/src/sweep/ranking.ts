import { estimateColumns } from '../compare/columns.js';
import { estimate, type Estimate } from '../compare/statistics.js';
import type { Settings } from '../config.js';
import { formatCount, formatReturn, printable, table } from '../output.js';
import { spell } from './describe.js';
import type { Result, SweepPlan } from './trials.js';

/** How one configuration did over its seeds, by the finished trials' `returnMean`. */
export interface Standing extends Estimate {
  readonly rank: number;
  readonly configuration: number;
  readonly settings: Settings;
  readonly finished: number;
  readonly diverged: number;
  readonly failed: number;
  /** If the environment reports `info`: the mean of each value, over the finished trials that have it. */
  readonly info?: Readonly<Record<string, number>>;
}

const LISTED_FAILURES = 10;
/** With more values of `info` than this, the table would be too wide, and only the JSON has them. */
const MOST_INFO_COLUMNS = 6;

function meanInfo(results: readonly Result[]): Pick<Standing, 'info'> {
  const values = new Map<string, number[]>();
  for (const result of results) {
    if (result.status !== 'finished') continue;
    for (const [name, value] of Object.entries(result.info ?? {}))
      values.set(name, [...(values.get(name) ?? []), value]);
  }
  const means = [...values].map(([name, all]) => [name, all.reduce((sum, value) => sum + value) / all.length]);
  return values.size === 0 ? {} : { info: Object.fromEntries(means) };
}

/**
 * The configurations, best first. The seeds that survive flatter a configuration, so each trial without a score puts it
 * behind all those that have fewer such trials.
 */
export function rank({ configurations }: Pick<SweepPlan, 'configurations'>, results: readonly Result[]): Standing[] {
  const own = configurations.map((): Result[] => []);
  for (const result of results) own[result.configuration - 1].push(result);
  const standings = configurations.map(({ varied }, i) => {
    const returns = own[i].flatMap((result) => (result.status === 'finished' ? [result.returnMean] : []));
    const count = (wanted: Result['status']): number => own[i].filter(({ status }) => status === wanted).length;
    return {
      configuration: i + 1,
      settings: varied,
      ...estimate([returns]),
      finished: returns.length,
      diverged: count('diverged'),
      failed: count('failed'),
      ...meanInfo(own[i]),
    };
  });
  return standings
    .sort((a, b) => b.finished - a.finished || (b.interquartileMean ?? 0) - (a.interquartileMean ?? 0))
    .map((standing, i) => ({ rank: i + 1, ...standing }));
}

function rowOf(standing: Standing, estimates: readonly string[], infoNames: readonly string[]): string[] {
  const { rank, configuration, settings, finished, diverged, failed, info = {} } = standing;
  const counts = { finished, diverged, failed };
  const trials = Object.entries(counts).flatMap(([status, count]) => (count > 0 ? [`${count} ${status}`] : []));
  return [
    String(rank),
    String(configuration),
    ...Object.values(settings).map(spell),
    ...estimates,
    ...infoNames.map((name) => (Object.hasOwn(info, name) ? formatReturn(info[name]) : '-')),
    trials.join(', '),
  ];
}

/** The ranked table, and under it why trials have no score. */
export function formatRanking(standings: readonly Standing[], results: readonly Result[]): string {
  const reported = [...new Set(standings.flatMap(({ info = {} }) => Object.keys(info)))];
  const infoNames = reported.length > MOST_INFO_COLUMNS ? [] : reported;
  const infoColumns = infoNames.map((name) => `info.${printable(name)}`);
  const estimates = estimateColumns(standings);
  const rows = standings.map((standing) => rowOf(standing, estimates.cells(standing), infoNames));
  const header = [
    'Rank',
    'Config',
    ...Object.keys(standings[0].settings),
    ...estimates.header,
    ...infoColumns,
    'Trials',
  ];
  const failures = results.flatMap((result) =>
    result.status === 'finished' ? [] : [`${result.name} ${result.status}: ${result.message}`],
  );
  const unlisted = failures.splice(LISTED_FAILURES).length;
  if (unlisted > 0) failures.push(`And ${formatCount(unlisted)} more, which results.jsonl has.`);
  const best = results.filter(({ configuration }) => configuration === standings[0].configuration);
  const warnings = best.flatMap((result) => (result.status === 'finished' && result.warning) || []);
  const verdict =
    warnings.length > 0 && warnings.length === standings[0].finished
      ? [`Not even the best configuration has a trial that clearly beats random play. One says: ${warnings[0]}`, '']
      : [];
  return [
    ...verdict,
    table([header, ...rows]),
    ...estimates.notes,
    ...(failures.length > 0 ? ['', ...failures] : []),
  ].join('\n');
}
