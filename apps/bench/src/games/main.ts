import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '@rl/tensor';
import { checkCount, messageOf } from '@rl/tensor/internal';
import { Command } from 'commander';
import { exitStatus } from '../exit-status.js';
import { baselines, type Baselines } from './play.js';
import { ResultsFile, type RunRequest } from './results.js';
import { trainAndScore } from './run.js';
import { formatTable } from './table.js';
import { tasksNamed, type Task } from './tasks.js';

const NAME = 'pnpm bench:games';

interface Flags {
  readonly seeds: string;
  readonly algorithm?: string;
  readonly steps?: string;
  readonly threads?: string;
  readonly set?: readonly string[];
  readonly jobs: number;
  readonly episodes: number;
  readonly out: string;
  readonly baselines?: boolean;
}

const command = (): Command =>
  new Command(NAME)
    .description('Trains on games with "rl train", and scores each exported policy: 0 for random play, 1 for a script.')
    .argument('<games...>', 'ids, paths of modules, or the groups tuning, held-out, minatar and classic')
    .option('--seeds <list>', 'one run for each of these', '0,1,2')
    .option('--algorithm <name>', 'as for "rl train" (default: the run chooses)')
    .option('--steps <n>', 'as for "rl train"')
    .option('--threads <n>', 'as for "rl train"')
    .option('--set <key=value>', 'as for "rl train"; may be repeated', (one, all: string[] = []) => [...all, one])
    .option('--jobs <n>', 'how many runs go at once', Number, 1)
    .option('--episodes <n>', 'how many episodes each player gets', Number, 300)
    .option('--out <dir>', 'for the runs and results.jsonl; a run that is in that file is not repeated', 'runs/games')
    .option('--baselines', 'train nothing, and print only the returns that score 0 and 1')
    .exitOverride();

function requestsFor(task: Task, { seeds, algorithm, steps, threads, set = [], episodes }: Flags): RunRequest[] {
  if (!/^\d+(,\d+)*$/.test(seeds)) throw new UsageError(`--seeds takes a list such as 0,1,2; got "${seeds}".`);
  const flags = [
    ...(steps === undefined ? [] : ['--steps', steps]),
    ...(threads === undefined ? [] : ['--threads', threads]),
    ...set.flatMap((setting) => ['--set', setting]),
  ];
  const distinct = new Set(seeds.split(',').map(Number));
  return Array.from(distinct, (seed) => ({ game: task.name, seed, algorithm: algorithm ?? null, flags, episodes }));
}

async function printBaselines(tasks: readonly Task[], episodes: number): Promise<void> {
  console.log('| Game | Random | Target |\n| --- | --: | --: |');
  for (const task of tasks) {
    const { randomReturn, targetReturn } = await baselines(task, episodes);
    console.log(`| ${task.label} | ${randomReturn.toFixed(2)} | ${targetReturn.toFixed(2)} |`);
  }
}

/** Makes the runs that the results file lacks, prints the table, and gives the errors of those that failed. */
async function measure(tasks: readonly Task[], flags: Flags): Promise<unknown[]> {
  const planned = tasks.map((task) => ({ task, requests: requestsFor(task, flags) }));
  const folder = resolve(flags.out);
  mkdirSync(folder, { recursive: true });
  const results = new ResultsFile(join(folder, 'results.jsonl'));

  // The baselines are played first, so that they take no time from a run.
  const waiting: { task: Task; request: RunRequest; scale: Baselines }[] = [];
  for (const { task, requests } of planned) {
    const missing = requests.filter((request) => !results.find(request));
    if (missing.length === 0) continue;
    const scale = await baselines(task, flags.episodes);
    waiting.push(...missing.map((request) => ({ task, request, scale })));
  }
  // Every game gets its first seed before any gets its second.
  waiting.sort((a, b) => a.request.seed - b.request.seed);

  const errors: unknown[] = [];
  const work = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const title = `${next.task.label}, seed ${next.request.seed}`;
      try {
        const result = await trainAndScore(next.task, next.request, next.scale, folder);
        results.add(result);
        console.error(`${title}: ${result.score.toFixed(2)} in ${result.wallSeconds.toFixed(0)} s`);
      } catch (error) {
        errors.push(error);
        console.error(`${title} failed: ${messageOf(error)}`);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(flags.jobs, waiting.length) }, work));

  const rows = planned.map(({ task: { label, group }, requests }) => {
    return { label, group, runs: requests.flatMap((request) => results.find(request) ?? []) };
  });
  console.log(formatTable(rows.filter(({ runs }) => runs.length > 0)));
  if (errors.length > 0) console.log(`\nRuns that failed and are left out: ${errors.length}.`);
  return errors;
}

/** Runs the command, and gives its exit status. */
export const main = (argv: readonly string[]): Promise<number> =>
  exitStatus(async () => {
    const parsed = command().parse(argv, { from: 'user' });
    const flags = parsed.opts<Flags>();
    checkCount(NAME, '--jobs', flags.jobs);
    checkCount(NAME, '--episodes', flags.episodes);
    const named = (await Promise.all(parsed.args.map(tasksNamed))).flat();
    const tasks = [...new Map(named.map((task) => [task.name, task])).values()];
    if (flags.baselines) {
      await printBaselines(tasks, flags.episodes);
      return 0;
    }
    const errors = await measure(tasks, flags);
    if (errors.length === 0) return 0;
    return errors.every((error) => error instanceof UsageError) ? 2 : 1;
  });
