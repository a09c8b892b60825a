// Usage: pnpm results [--filter REGEX] [--seeds N] [--runs FOLDER]
// Trains every preset, keeping finished runs, and prints their table. Without a filter it rewrites docs/results.md.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { checkCount } from '@rl/tensor/internal';
import type { SavedRun } from '@rl/trainers/node';
import { median } from '../median.js';
import { AGENTS_HEAD, agentsRow } from './agents.js';
import { drawCurves } from './chart.js';
import { mixedDataset } from './datasets.js';
import { gameRow, GAMES_HEAD } from './games.js';
import { IMITATED_ENV, imitationTable } from './imitation.js';
import { runOf } from './runs.js';
import { TASKS, type Task } from './tasks.js';

type Result = Task & { readonly runs: readonly SavedRun[] };

const inDocs = (name: string): string => fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url));

function rowOf({ env, algorithm, offline, runs }: Result): string {
  const returns = runs.map(({ summary }) => summary.returnMean);
  const steps = `${runs[0].config.steps.toLocaleString('en-US')}${offline ? ' updates' : ''}`;
  const seconds = Math.ceil(Math.max(...runs.map(({ summary }) => summary.trainSeconds)));
  const isShare = returns.every((value) => Math.abs(value) <= 1);
  const each = returns.map((value) => value.toFixed(isShare ? 2 : 0)).join(', ');
  return `| ${[env, `\`${algorithm}\``, steps, median(returns).toFixed(isShare ? 2 : 1), each, seconds].join(' | ')} |\n`;
}

/** @param tables - By the name in the comments that stand around each in the page. */
function writeDocs(tables: Record<string, string>, results: readonly Result[]): void {
  let page = readFileSync(inDocs('results.md'), 'utf8');
  for (const [name, table] of Object.entries(tables))
    page = page.replace(new RegExp(`(?<=<!-- ${name} -->\n)[^]*(?=<!-- end of ${name} -->)`), `\n${table}\n`);
  writeFileSync(inDocs('results.md'), page);
  mkdirSync(inDocs('curves'), { recursive: true });
  for (const env of new Set(results.map((result) => result.env))) {
    const panels = results
      .filter((result) => result.env === env)
      .map(({ algorithm, offline, runs }) => {
        return { title: algorithm, unit: offline ? 'updates' : 'steps', curves: runs.map(({ curve }) => curve) };
      });
    writeFileSync(inDocs(`curves/${env}.svg`), drawCurves(`Learning curves on ${env}`, panels));
  }
}

const { values } = parseArgs({
  options: {
    filter: { type: 'string' },
    seeds: { type: 'string', default: '3' },
    runs: { type: 'string', default: 'runs/results' },
  },
});
const seeds = checkCount('results', '--seeds', Number(values.seeds));
const filter = new RegExp(values.filter ?? '');
let table =
  '| Environment | Algorithm | Steps | Median return | Each seed | Longest run, s |\n| --- | --- | --: | --: | --- | --: |\n';
process.stdout.write(table);
let [games, agents] = [GAMES_HEAD, AGENTS_HEAD];
const results: Result[] = [];
for (const task of TASKS.filter(({ algorithm, env }) => filter.test(`${algorithm} ${env}`))) {
  const dataset = task.offline ? await mixedDataset(values.runs, task.env) : undefined;
  const runs: SavedRun[] = [];
  for (let seed = 0; seed < seeds; seed++) runs.push(await runOf(values.runs, task, seed, dataset));
  if (runs[0].summary.games) {
    games += await gameRow(task, runs);
    continue;
  }
  if (task.needsAgents) {
    agents += await agentsRow(task, runs);
    continue;
  }
  const result = { ...task, runs };
  results.push(result);
  table += rowOf(result);
  process.stdout.write(rowOf(result));
}
if (games !== GAMES_HEAD) process.stdout.write(`\n${games}`);
if (agents !== AGENTS_HEAD) process.stdout.write(`\n${agents}`);
const imitation = filter.test(`gail ${IMITATED_ENV}`) ? await imitationTable(values.runs, seeds) : '';
if (imitation) process.stdout.write(`\n${imitation}`);
if (values.filter === undefined) writeDocs({ table, games, agents, imitation }, results);
