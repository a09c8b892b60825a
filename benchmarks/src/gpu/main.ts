// What the bundle of `pnpm bundle:cuda` runs: the reference cases, a training and some benchmarks, on the cuda runtime.
import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';

const USAGE = 'usage: node run.mjs [--output FILE] [--cases REGEX] [--steps N] [--rows REGEX] [--peer torch]';
/** A random policy scores about −1,200 on Pendulum, and a trained one about −150. */
const LEARNED_RETURN = -250;
const USUAL_ROWS = 'loss compiled|^update';
const TENSOR_ROW = 'ppo-cartpole-tensor-4096';

const OPTIONS = {
  output: { type: 'string', default: 'gpu-results.json' },
  cases: { type: 'string', default: '' },
  steps: { type: 'string' },
  rows: { type: 'string' },
  peer: { type: 'string' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];
type Outcome = { readonly ok: boolean } & Record<string, unknown>;

const fromRoot = (path: string): string => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const CLI = 'apps/cli/dist/bin.js';

function run(script: string, ...args: string[]): { ok: boolean; stdout: string; error?: string } {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [fromRoot(script), ...args], {
    encoding: 'utf8',
  });
  const ok = status === 0;
  return { ok, stdout, error: ok ? undefined : stderr.trim().slice(-2000) || `It ended with ${signal ?? status}.` };
}

function doctor(): Outcome {
  const { ok, stdout, error } = run(CLI, 'doctor', '--json');
  if (!ok) return { ok, error };
  const report = JSON.parse(stdout) as { runtimes: { name: string; works: boolean; detail: string }[] };
  const { works, detail } = report.runtimes.find(({ name }) => name === 'cuda')!;
  return { ok: works, error: works ? undefined : detail, ...report };
}

function reference({ cases }: Flags, scratch: string): Outcome {
  const [all, chosen] = [fromRoot('benchmarks/reference/cases'), join(scratch, 'cases')];
  mkdirSync(chosen);
  for (const file of readdirSync(all)) if (file.match(cases)) copyFileSync(join(all, file), join(chosen, file));
  const runner = [process.execPath, fromRoot('benchmarks/dist/reference/main.js'), '--runtime', 'cuda'];
  const lines = run('benchmarks/reference/check.mjs', chosen, '--', ...runner).stdout.split('\n');
  const passed = Number(/^(\d+) passed/.exec(lines.at(-2) ?? '')?.[1] ?? 0);
  const problems = lines.filter((line) => /^(FAIL|runner:) /.test(line));
  // A loss that the library lacks on every runtime says nothing about the GPU.
  const unsupported = problems.filter((line) => line.includes('There is no loss'));
  const failures = problems.filter((line) => !unsupported.includes(line));
  return { ok: passed > 0 && failures.length === 0, passed, failures, unsupported };
}

function training({ steps }: Flags, scratch: string): Outcome {
  const settings = [
    '--config',
    fromRoot('benchmarks/workloads/sac-pendulum.yaml'),
    ...(steps ? ['--steps', steps] : []),
  ];
  const { ok, stdout, error } = run(
    CLI,
    'train',
    ...settings,
    '--runtime=cuda',
    '--json',
    '--out',
    join(scratch, 'run'),
  );
  if (!ok) return { ok, error };
  const summary = JSON.parse(stdout) as { returnMean: number };
  const learned = summary.returnMean > LEARNED_RETURN;
  // A run that was cut short is not expected to learn.
  return { ok: learned || steps !== undefined, learned, ...summary, out: undefined };
}

function timeRows(filter: string, peer: string | undefined, file: string): Outcome {
  const flags = ['--device', 'cuda', '--filter', filter, '--json', file, ...(peer ? ['--peer', peer] : [])];
  const { ok, error } = run('apps/bench/dist/bin.js', ...flags);
  return { ok, error, ...(existsSync(file) && JSON.parse(readFileSync(file, 'utf8'))) };
}

function bench({ rows = USUAL_ROWS, peer }: Flags, scratch: string): Outcome {
  return timeRows(rows, peer, join(scratch, 'rows.json'));
}

function tensorTraining(_: Flags, scratch: string): Outcome {
  return timeRows(TENSOR_ROW, undefined, join(scratch, 'tensor.json'));
}

function readFlags(): Flags {
  try {
    const { values } = parseArgs({ options: OPTIONS });
    for (const pattern of [values.cases, values.rows ?? '']) RegExp(pattern);
    writeFileSync(values.output, '');
    return values;
  } catch (cause) {
    throw new UsageError(`${messageOf(cause)}\n${USAGE}`, { cause });
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'rl-gpu-'));
try {
  const flags = readFlags();
  const results: Record<string, Outcome> = {};
  const stages = { doctor, reference, training, bench, ...(flags.rows === undefined && { tensorTraining }) };
  for (const [name, stage] of Object.entries(stages)) {
    const start = performance.now();
    const { ok, error } = (results[name] = {
      ...stage(flags, scratch),
      seconds: (performance.now() - start) / 1000,
    } as Outcome);
    // Whatever is finished survives a time limit.
    writeFileSync(flags.output, `${JSON.stringify(results, null, 2)}\n`);
    if (!ok && stage === doctor) throw new UsageError(String(error));
    console.log(`${name}: ${ok ? 'ok' : `failed; see ${flags.output}`}`);
    if (!ok) process.exitCode = 1;
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true });
}
