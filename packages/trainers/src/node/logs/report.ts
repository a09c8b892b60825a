import { NO_STEP_LIMIT } from '../../run/budget/options.js';
import type { RunConfig, RunSummary } from '../../run/summary.js';
import { columnsOf, type Row } from './row.js';

/** What a report says about its run, as far as that is known. */
export interface Reported {
  readonly env?: string;
  readonly config?: RunConfig;
  readonly summary?: RunSummary;
}

const PLOT = { left: 48, top: 8, width: 300, height: 140 };
const MOST_POINTS = 600;
const RETURNS = ['recentReturn', 'evaluation.returnMean'];
const COUNTERS = ['steps', 'time', 'seconds', 'updates', 'episodes'];

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem; font-size: 1.15rem }
section { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(var(--least), 100%), 1fr)) }
figure { margin: 0 } figcaption { display: flex; justify-content: space-between; gap: 1rem }
svg { width: 100%; font-size: 10px; fill: currentColor } path { stroke: #8884 }
polyline { fill: none; stroke: #2f81f7; stroke-width: 1.5; stroke-linejoin: round } circle { fill: #2f81f7 }
table { border-collapse: collapse } th, td { padding: .2rem 1.5rem .2rem 0; border-top: 1px solid #8884; text-align: left }
line { stroke: #d97706; stroke-dasharray: 4 3 } li { margin: .4rem 0 } pre { margin: .3rem 0; white-space: pre-wrap }
th { font-weight: 500; white-space: nowrap }`;

export const escaped = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const compact = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 4,
  signDisplay: 'negative',
});
export const short = (value: number): string =>
  value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential(1) : compact.format(value);

/** Round numbers that span a range in a few equal steps. */
export function ticksOf(low: number, high: number): number[] {
  const rough = Math.max(high - low, 1e-3 * Math.abs(high)) / 4 || 1;
  const step = [1, 2, 5, 10].map((x) => x * 10 ** Math.floor(Math.log10(rough))).find((x) => x >= rough)!;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

/** @param random - The return of random play, for a chart of returns. */
function chartOf(name: string, rows: readonly Row[], end: number, random?: number): string {
  const known = rows.filter((row) => typeof row[name] === 'number');
  if (known.length === 0) return '';
  const stride = Math.ceil(known.length / MOST_POINTS);
  const shown = known.filter((_, i) => (known.length - 1 - i) % stride === 0);
  const values = shown.map((row) => row[name]!);
  const spanned = random === undefined ? values : [...values, random];
  const ticks = ticksOf(Math.min(...spanned), Math.max(...spanned));
  const { left, top, width, height } = PLOT;
  const x = (steps: number): string => (left + (width * steps) / end).toFixed(1);
  const y = (value: number): string =>
    (top + (height * (ticks.at(-1)! - value)) / (ticks.at(-1)! - ticks[0])).toFixed(1);
  const randomLine = (level: string): string =>
    `<line x1="${left}" x2="${left + width}" y1="${level}" y2="${level}"/>` +
    `<text x="${left + width}" y="${level}" dy="${Number(level) > top + 12 ? -4 : 11}" text-anchor="end">random play</text>`;
  return [
    `<figure><figcaption><b>${escaped(name)}</b> ${short(values.at(-1)!)}</figcaption>`,
    `<svg viewBox="0 0 ${left + width + 6} ${top + height + 20}" role="img" aria-label="${escaped(name)} by steps">`,
    `<path d="${ticks.map((tick) => `M${left} ${y(tick)}h${width}`).join('')}"/>`,
    ...ticks.map((tick) => `<text x="${left - 5}" y="${y(tick)}" dy="3" text-anchor="end">${short(tick)}</text>`),
    `<text x="${left}" y="${top + height + 15}">0</text>`,
    `<text x="${left + width}" y="${top + height + 15}" text-anchor="end">${short(end)} steps</text>`,
    random === undefined ? '' : randomLine(y(random)),
    `<polyline points="${shown.map((row, i) => `${x(row.steps)},${y(values[i])}`).join(' ')}"/>`,
    `<circle cx="${x(shown.at(-1)!.steps)}" cy="${y(values.at(-1)!)}" r="2.5"/></svg></figure>`,
  ].join('');
}

function tableOf(title: string, entries: object | undefined): string {
  if (!entries) return '';
  const textOf = (value: unknown): string => {
    if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
    return typeof value === 'string' ? value : typeof value === 'function' ? '(function)' : JSON.stringify(value);
  };
  const lines = Object.entries(entries)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `<tr><th scope="row">${escaped(key)}<td>${escaped(textOf(value))}`);
  return `<h2>${title}</h2>\n<table>${lines.join('\n')}</table>`;
}

function listOf(title: string, items: readonly string[]): string {
  return items.length === 0 ? '' : `<h2>${title}</h2>\n<ul>${items.map((item) => `<li>${item}`).join('\n')}</ul>`;
}

/** The result beside random play, what held the run back, and what it chose. A stored run may have only a warning. */
function outcome({ env, config, summary }: Reported & { readonly summary: RunSummary }): string {
  const { returnMean, randomReturnMean, episodes, steps, warning, findings = [], choices = [] } = summary;
  const rating = summary.ratings?.at(-1)?.rating;
  const failure = findings.find(({ kind }) => kind === 'no-better-than-random');
  const headline = failure?.message ?? warning;
  const random = randomReturnMean === undefined ? '' : ` Random play returns ${short(randomReturnMean)}.`;
  // Only a run that knows its environment by name can go on from the command line.
  const command = (total: number | undefined): string =>
    total === undefined || env === undefined
      ? ''
      : ` In this folder, run:<pre>${escaped(`rl train --resume . --steps ${total}${config?.remote ? ' --redis URL' : ''}`)}</pre>`;
  return [
    ...(headline === undefined ? [] : [`<p><strong>${escaped(headline)}</strong></p>`]),
    `<p>A mean return of ${short(returnMean)} over ${episodes} episodes, after ${short(steps)} steps.${random}</p>`,
    ...(rating === undefined ? [] : [`<p>Its rating is ${Math.round(rating)} Elo points above its first network.</p>`]),
    listOf(
      'Findings',
      findings
        .filter((finding) => finding !== failure)
        .map((finding) => escaped(finding.message) + command(finding.steps)),
    ),
    listOf(
      'What the run chose',
      choices.map(({ settings, message }) => `<b>${escaped(settings.join(', '))}:</b> ${escaped(message)}`),
    ),
  ].join('\n');
}

/** One page with a run's curves, result and settings. It has no script, and loads nothing. */
export function reportOf(rows: readonly Row[], { env, config, summary }: Reported): string {
  // A module is named from the run's folder, and the way up from there says nothing.
  const task = env?.replace(/^(\.\.?\/)+/, '');
  const title = escaped([config?.algorithm ?? 'A run', task].filter(Boolean).join(' on '));
  const end = rows.at(-1)?.steps ?? 0;
  const limit = config && config.steps < NO_STEP_LIMIT ? ` of ${short(config.steps)}` : '';
  const state = summary ? outcome({ env, config, summary }) : `<p>Not finished: at step ${short(end)}${limit}.</p>`;
  const names = columnsOf(rows).filter((name) => !COUNTERS.includes(name) && name !== 'rating');
  // The log repeats a rating until the next, and may end before the last.
  const rated = summary?.ratings?.map((point) => ({ ...point, time: 0 })) ?? rows;
  const info = names.filter((name) => /^(evaluation\.)?info\./.test(name));
  const returns = names.filter((name) => /^(recentReturn$|evaluation\.)/.test(name) && !info.includes(name));
  const metrics = names.filter((name) => !info.includes(name) && !returns.includes(name));
  const chart = (name: string): string =>
    chartOf(name, rows, end, RETURNS.includes(name) ? summary?.randomReturnMean : undefined);
  const section = (heading: string, least: number, charts: string[]): string =>
    charts.length === 0
      ? ''
      : `<h2>${heading}</h2>\n<section style="--least: ${least}rem">${charts.join('\n')}</section>`;
  const { options, ...run } = config ?? {};
  const { warning: _warning, findings: _findings, choices: _choices, info: reported = {}, ...result } = summary ?? {};
  const means = Object.fromEntries(Object.entries(reported).map(([name, value]) => [`info.${name}`, value]));
  return [
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${title}</title>\n<style>${STYLE}</style>\n<h1>${title}</h1>`,
    state,
    section('Elo rating against its own past', 24, [chartOf('rating', rated, end)].filter(Boolean)),
    section('Returns', 24, returns.map(chart)),
    section('What the environment reports', 18, info.map(chart)),
    section('Losses and metrics', 18, metrics.map(chart)),
    tableOf('Result', summary && { ...result, ratings: undefined, ...means }),
    tableOf('Settings', config && { ...run, ...options }),
    '</html>\n',
  ].join('\n');
}
