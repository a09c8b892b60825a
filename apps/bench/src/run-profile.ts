import { readdirSync, readFileSync } from 'node:fs';
import type { Profiler, Runtime } from 'node:inspector';
import { basename, join } from 'node:path';
import type { Settings, TrainingRow } from './row.js';
import { inScratchFolder } from './train-process.js';

export const PARTS = ['compiled code', 'the environment', 'tracing', 'the rest'] as const;
type Part = (typeof PARTS)[number];

/** Where a training run's main thread spends its time, in seconds. */
export interface RunProfile {
  readonly parts: Readonly<Record<Part, number>>;
  /** The time of the loggers, which `trainSeconds` leaves out, and so do the parts. */
  readonly logging: number;
  /** The functions of `the rest`, each without what it calls, the slowest first. */
  readonly rest: readonly (readonly [name: string, seconds: number])[];
}

type Frame = Pick<Runtime.CallFrame, 'functionName' | 'url'>;

const SAMPLE_MICROSECONDS = 500;
const ENVIRONMENT_FILES = /\/envs\/dist\/classic\/|\/benchmarks\/workloads\//;

const isTraining = ({ functionName, url }: Frame): boolean =>
  functionName !== '' && url.endsWith('/trainers/dist/run/drive.js');
const isLogging = ({ functionName, url }: Frame): boolean =>
  functionName === 'log' && url.endsWith('/trainers/dist/run/monitor.js');
const isTracing = ({ functionName, url }: Frame): boolean =>
  functionName === 'specialize' && url.endsWith('/runtime/dist/compile.js');
/** V8 counts the time of a foreign function as its caller's own. */
const isCompiled = ({ functionName, url }: Frame): boolean =>
  url.startsWith('wasm:') || (functionName === 'run' && url.endsWith('/compiler/dist/native/target.js'));

/** @param stack - The innermost call first. */
function partOf(stack: readonly Frame[]): Part {
  if (stack.some(isTracing)) return 'tracing';
  if (isCompiled(stack[0])) return 'compiled code';
  return stack.some(({ url }) => ENVIRONMENT_FILES.test(url)) ? 'the environment' : 'the rest';
}

/**
 * Divides the samples from the training loop's first to its last. Whatever is not recognised is `the rest`, and so are
 * garbage collections and waiting.
 */
export function divideProfile({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): RunProfile {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const stacks = new Map<number, Frame[]>();
  const visit = ({ id, callFrame, children = [] }: Profiler.ProfileNode, callers: readonly Frame[]): void => {
    stacks.set(id, [callFrame, ...callers]);
    for (const child of children) visit(byId.get(child)!, stacks.get(id)!);
  };
  visit(nodes[0], []);
  const inLoop = samples.map((id) => stacks.get(id)!.some(isTraining));
  if (!inLoop.includes(true)) throw new Error('The profile has no sample of the training loop.');

  const parts = { 'compiled code': 0, 'the environment': 0, tracing: 0, 'the rest': 0 };
  const rest = new Map<string, number>();
  let logging = 0;
  let awaitsLoggers = false;
  for (let i = inLoop.indexOf(true), last = inLoop.lastIndexOf(true); i <= last; i++) {
    const stack = stacks.get(samples[i])!;
    const seconds = timeDeltas[i] / 1e6;
    // What follows an await has no callers, so it counts as logging until the loop is seen again.
    awaitsLoggers = stack.some(isLogging) || (awaitsLoggers && !inLoop[i]);
    if (awaitsLoggers) {
      logging += seconds;
      continue;
    }
    const part = partOf(stack);
    parts[part] += seconds;
    const name = `${stack[0].functionName || '(anonymous)'} ${basename(stack[0].url)}`.trim();
    if (part === 'the rest') rest.set(name, (rest.get(name) ?? 0) + seconds);
  }
  return { parts, logging, rest: [...rest].sort((a, b) => b[1] - a[1]) };
}

/** Makes a row's run with a warm compile cache, under Node's sampling profiler. */
export function profileRun(row: TrainingRow, settings: Settings): RunProfile & { readonly trainSeconds: number } {
  row.train(0, settings);
  return inScratchFolder((folder) => {
    const flags = ['--cpu-prof', `--cpu-prof-dir=${folder}`, `--cpu-prof-interval=${SAMPLE_MICROSECONDS}`];
    const { trainSeconds } = row.train(0, settings, flags);
    // The names are CPU.DATE.TIME.PROCESS.THREAD.COUNT.cpuprofile.
    const ofMainThread = readdirSync(folder).find((name) => name.split('.')[4] === '0')!;
    const samples = JSON.parse(readFileSync(join(folder, ofMainThread), 'utf8')) as Profiler.Profile;
    return { trainSeconds, ...divideProfile(samples) };
  });
}
