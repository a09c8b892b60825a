import {
  copyKernel,
  writesOf,
  type Buffer,
  type Home,
  type Loop,
  type Schedule,
  type Step,
} from '../schedule/kernel.js';
import type { Library } from './kernels/library.js';
import { convolveTasks, matmulTasks, type Setting } from './kernels/matmul.js';
import { indexedTask, isRecurrence, mapTask, recurrenceTask } from './kernels/pointwise.js';
import { reduceTasks } from './kernels/reduce.js';
import { rowLoopTask } from './kernels/row-loop.js';
import { TaskWriter, THREADS, type Task } from './kernels/task.js';

/*
 * A launch costs about as much as a small kernel, and a small kernel leaves most of a GPU idle. So all the kernels that
 * do not depend on each other run as one launch, each in its own range of blocks.
 */

/** A launch may have 4,096 bytes of parameters, and that of a batch has one more pointer. */
const MOST_POINTERS = 511;

/** A `__global__` function whose one parameter is a pointer to each of `buffers`. */
export interface Entry {
  readonly name: string;
  readonly blocks: number;
  readonly sharedBytes: number;
  readonly buffers: readonly Buffer[];
}

/** A loop whose body is launched once for each step of time. */
export interface Repeated {
  readonly kind: 'repeated';
  readonly loop: Loop;
  readonly stages: readonly Stage[];
  readonly reads: readonly Buffer[];
  readonly writes: readonly Buffer[];
}

/** Work that needs only earlier stages. */
export interface Stage {
  readonly entries: readonly Entry[];
  readonly loops: readonly Repeated[];
  readonly touches: readonly Buffer[];
}

type Job = Task | Repeated;

function settingWithin(outer: Setting, { inputs }: Loop): Setting {
  const isAligned = ({ home }: Buffer): boolean => {
    if (home.kind !== 'input') return true;
    const { buffer, offset, strides } = inputs[home.index];
    return outer.isAligned(buffer) && offset % 4 === 0 && strides[0] % 4 === 0;
  };
  return { ...outer, isAligned };
}

function jobsOf(setting: Setting, step: Step): Job[] {
  const { library } = setting;
  const w = new TaskWriter(library);
  if (step.kind === 'map') return [mapTask(w, step)];
  if (step.kind === 'matmul') return matmulTasks(setting, step);
  if (step.kind === 'convolve') return convolveTasks(setting, step);
  if (step.kind === 'reduce') return reduceTasks(library, step);
  if (step.kind !== 'loop') return [indexedTask(w, step)];
  const starts = step.carries.flatMap(({ buffer, initial }) =>
    jobsOf(setting, copyKernel(initial.buffer, initial.offset, buffer)),
  );
  const whole = isRecurrence(step) ? recurrenceTask(w, step) : rowLoopTask(setting, step);
  if (whole) return [...starts, whole];
  const reads = [...step.carries, ...step.inputs].map(({ buffer }) => buffer);
  const stages = stagesOf(settingWithin(setting, step), step.body);
  return [...starts, { kind: 'repeated', loop: step, stages, reads, writes: writesOf(step) }];
}

/** Groups jobs in a valid order, each as early as it can go. Two that write one buffer write different parts. */
function levelsOf(jobs: readonly Job[]): Job[][] {
  const levels: Job[][] = [];
  const [read, written] = [new Map<Home, number>(), new Map<Home, number>()];
  const latest = (uses: Map<Home, number>, buffers: readonly Buffer[]): number =>
    Math.max(-1, ...buffers.map(({ home }) => uses.get(home) ?? -1));
  for (const job of jobs) {
    const level = 1 + Math.max(latest(written, job.reads), latest(read, job.writes));
    for (const buffer of job.reads) read.set(buffer.home, Math.max(level, latest(read, [buffer])));
    for (const buffer of job.writes) written.set(buffer.home, Math.max(level, latest(written, [buffer])));
    (levels[level] ??= []).push(job);
  }
  return levels;
}

/** Equal tasks, such as one layer of two critics, share their code and differ in their pointers. */
function entryOf(library: Library, tasks: readonly Task[]): Entry {
  const buffers: Buffer[] = [];
  let total = 0;
  const branches = [...new Set(tasks.map(({ name }) => name))].map((name) => {
    const equal = tasks.filter((task) => task.name === name);
    const [{ blocks, buffers: own }] = equal;
    const [block, first] = [`(blockIdx.x-${total})`, buffers.length];
    const skipped = equal.length > 1 ? `+${block}/${blocks}*${own.length}` : '';
    buffers.push(...equal.flatMap((task) => task.buffers));
    total += equal.length * blocks;
    const pointers = own.map((_, i) => `p.at[${first + i}${skipped}]`);
    return `if(blockIdx.x<${total})${name}(${[`${block}%${blocks}`, ...pointers].join()});`;
  });
  // Without __grid_constant__, a varying index may make each thread copy all the pointers to its stack.
  const text = `(const __grid_constant__ Pointers<${buffers.length}> p){\n${branches.join('\nelse ')}\n}`;
  return {
    name: library.named(
      'stage',
      text,
      (name) => `extern "C" __global__ void __launch_bounds__(${THREADS}) ${name}${text}`,
    ),
    blocks: total,
    sharedBytes: 4 * Math.max(...tasks.map(({ sharedWords }) => sharedWords)),
    buffers,
  };
}

function entriesOf(library: Library, tasks: readonly Task[]): Entry[] {
  const groups: Task[][] = [];
  let pointers = Infinity;
  // Blocks start in order, and the tiled products take longest.
  for (const task of tasks.toSorted((a, b) => b.sharedWords - a.sharedWords)) {
    pointers += task.buffers.length;
    if (pointers > MOST_POINTERS) {
      groups.push([]);
      pointers = task.buffers.length;
    }
    groups.at(-1)!.push(task);
  }
  return groups.map((group) => entryOf(library, group));
}

/** Writes the kernels of a schedule into a library, and says in which order to launch them. */
export function stagesOf(setting: Setting, steps: Schedule): Stage[] {
  return levelsOf(steps.flatMap((step) => jobsOf(setting, step))).map((jobs) => ({
    entries: entriesOf(
      setting.library,
      jobs.filter((job): job is Task => job.kind === 'task' && job.blocks > 0),
    ),
    loops: jobs.filter((job) => job.kind === 'repeated'),
    touches: jobs.flatMap(({ reads, writes }) => [...reads, ...writes]),
  }));
}
