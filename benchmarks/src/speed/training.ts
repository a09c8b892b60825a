// Times the runs of benchmarks/workloads beside Stable-Baselines3. Prints a Markdown table.
// Each of our runs is a fresh `rl train` process, with a warm compile cache. Names as arguments select workloads.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { RunSummary } from '@rl/trainers';
import { Peer } from './peer.js';
import { median } from './timing.js';

const RL = fileURLToPath(new URL('../../../apps/cli/dist/bin.js', import.meta.url));
const WORKLOADS = process.argv.length > 2 ? process.argv.slice(2) : ['ppo-cartpole', 'ppo-pendulum', 'sac-pendulum'];
const RUNTIMES = ['native', 'wasm'];
/** The peer's run lies between these, so that a drift of the core's speed affects both sides. */
const SEEDS = { before: [0, 1, 2], after: [3, 4] };

function trainOnce(path: string, runtime: string, seed: number): RunSummary {
  const out = mkdtempSync(join(tmpdir(), 'rl-benchmark-'));
  try {
    const flags = [
      '--config',
      path,
      '--runtime',
      runtime,
      '--seed',
      String(seed),
      '--threads',
      '1',
      '--out',
      out,
      '--json',
    ];
    return JSON.parse(
      execFileSync(process.execPath, [RL, 'train', ...flags], { encoding: 'utf8', stdio: 'pipe' }),
    ) as RunSummary;
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

const peer = new Peer('training.py');
try {
  console.log(`${await peer.versions()}; Node ${process.versions.node}\n`);
  console.log('| Run | Contestant | Seconds | Ratio | Updates | Median return | Return of each seed |');
  console.log('| --- | --- | --- | --- | --- | --- | --- |');
  for (const name of WORKLOADS) {
    const path = fileURLToPath(new URL(`../../workloads/${name}.yaml`, import.meta.url));
    const runsOf = (seeds: number[]): RunSummary[][] =>
      RUNTIMES.map((runtime) => seeds.map((seed) => trainOnce(path, runtime, seed)));
    trainOnce(path, 'native', 0);
    await peer.prepare('training', { path, seed: 0 });
    const [before, theirs, after] = [runsOf(SEEDS.before), await peer.once<RunSummary>(), runsOf(SEEDS.after)];
    const contestants = RUNTIMES.map((runtime, i) => [runtime, [...before[i], ...after[i]]] as const);
    for (const [who, runs] of [['Stable-Baselines3', [theirs]] as const, ...contestants]) {
      const seconds = median(runs.map((run) => run.trainSeconds));
      const returns = runs.map((run) => run.returnMean);
      const speed = [seconds.toPrecision(3), `${(theirs.trainSeconds / seconds).toFixed(1)}×`, runs[0].updates];
      console.log(
        `| ${[name, who, ...speed, Math.round(median(returns)), returns.map(Math.round).join(', ')].join(' | ')} |`,
      );
    }
  }
} finally {
  peer.close();
}
