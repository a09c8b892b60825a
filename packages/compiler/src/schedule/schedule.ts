import type { Graph } from '../graph/graph.js';
import { canOverwrite, fuse } from './fuse.js';
import { copyKernel, readsOf, writesOf, type Buffer, type Schedule, type Step } from './kernel.js';
import { makeKernels } from './kernels.js';
import { leadsTo, link, ordered, tasksOf, type Task } from './tasks.js';

/**
 * Turns a simplified graph without guards into fused kernels in order. It knows nothing of any target.
 *
 * A variable's new value is written in place when everything that reads the old one can run first. Otherwise it waits
 * in a temporary and is copied at the end.
 */
export function schedule(graph: Graph): Schedule {
  const { steps, updates } = makeKernels(graph, schedule);
  const tasks = fuse(tasksOf(steps), new Set(updates.map(({ value }) => value)));

  const writers = new Map<Buffer, Task>();
  const readers = new Map(updates.map(({ variable }) => [variable, new Set<Task>()]));
  for (const task of tasks) {
    for (const buffer of writesOf(task.step)) writers.set(buffer, task);
    for (const { buffer } of readsOf(task.step)) readers.get(buffer)?.add(task);
  }
  const copies: Step[] = [];
  for (const { variable, value } of updates) {
    const writer = writers.get(value)!;
    if (canOverwrite(writer.step, value, variable) && !leadsTo(writer.before, readers.get(variable)!)) {
      readers.get(variable)!.forEach((reader) => link(reader, writer));
      value.home = variable.home;
    } else copies.push(copyKernel(value, 0, variable));
  }
  return [...ordered(tasks), ...copies];
}
