// Times the log and the checkpoints of three runs, at their defaults: pnpm bench:upkeep [--seconds N]
// The clock is around that work itself, since two whole runs differ by more than its cost on a shared machine.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { builtInEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { checkNumber } from '@rl/tensor/internal';
import { dqn, ppo, sac, train, type TrainOptions } from '@rl/trainers';
import { claimRunFolder } from '@rl/trainers/node';

/** Each with the steps that show its pace. The last has the largest checkpoints: its buffer holds images. */
const RUNS: Record<string, TrainOptions & { readonly steps: number }> = {
  'ppo CartPole-v1': { algorithm: ppo(), env: builtInEnv('CartPole-v1'), steps: 200_000 },
  'sac Pendulum-v1': { algorithm: sac({ prioritized: {} }), env: builtInEnv('Pendulum-v1'), steps: 4000 },
  'dqn Catch-v0': { algorithm: dqn(), env: builtInEnv('Catch-v0'), steps: 10_000 },
};

class Stopwatch {
  seconds = 0;

  async time<T>(work: () => T): Promise<Awaited<T>> {
    const start = performance.now();
    const result = await work();
    this.seconds += (performance.now() - start) / 1000;
    return result;
  }
}

async function measure(run: TrainOptions, directory: string): Promise<string> {
  const [whole, logging, saving] = [new Stopwatch(), new Stopwatch(), new Stopwatch()];
  let [entries, checkpoints] = [0, 0];
  await whole.time(async () => {
    using folder = await saving.time(() => claimRunFolder(directory));
    const { logger, checkpoints: store } = folder;
    const agent = await train({
      ...run,
      episodes: 1,
      loggers: [
        {
          start: (at) => logging.time(() => logger.start?.(at)),
          log: (entry) => (entries++, logging.time(() => logger.log(entry))),
        },
      ],
      checkpoints: {
        store: {
          load: (warn) => store.load(warn),
          save: (checkpoint) => store.save(checkpoint),
          offer: (candidate) => saving.time(() => store.offer?.(candidate)),
        },
        onEvent(event) {
          if (event.kind !== 'saved') throw new Error(`Unexpected: ${JSON.stringify(event)}`);
          checkpoints++;
          saving.seconds += event.seconds;
        },
      },
    });
    await saving.time(() => folder.save(agent));
  });
  const share = ({ seconds }: Stopwatch): string => `${((100 * seconds) / whole.seconds).toFixed(2)}%`;
  return `${whole.seconds.toFixed(0)} s; ${entries} log entries ${share(logging)}, ${checkpoints} checkpoints ${share(saving)}`;
}

const { values } = parseArgs({ options: { seconds: { type: 'string', default: '75' } } });
const seconds = checkNumber('bench:upkeep', '--seconds', Number(values.seconds), { min: 1 });
const runtime = await useRuntime('auto', { threads: 1 });
console.log(`${cpus()[0]?.model.trim()}, ${runtime.name}, one thread`);
for (const [name, run] of Object.entries(RUNS)) {
  const { summary } = await train({ ...run, episodes: 1 });
  const steps = Math.ceil((seconds * summary.steps) / (summary.trainSeconds - summary.compileSeconds));
  const directory = mkdtempSync(join(tmpdir(), 'rl-bench-'));
  try {
    console.log(`${name}, ${steps.toLocaleString('en-US')} steps: ${await measure({ ...run, steps }, directory)}`);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
