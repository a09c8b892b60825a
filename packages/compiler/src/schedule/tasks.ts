import { readsOf, writesOf, type Buffer, type Step } from './kernel.js';

/** A step, with the tasks that must run before it and those that must wait for it. */
export interface Task {
  step: Step;
  readonly after: Set<Task>;
  readonly before: Set<Task>;
}

export function link(first: Task, second: Task): void {
  if (first === second) return;
  first.before.add(second);
  second.after.add(first);
}

/** The dependencies between steps that are in a valid order. */
export function tasksOf(steps: readonly Step[]): Task[] {
  const writers = new Map<Buffer, Task[]>();
  return steps.map((step) => {
    const task: Task = { step, after: new Set(), before: new Set() };
    for (const { buffer } of readsOf(step)) writers.get(buffer)?.forEach((writer) => link(writer, task));
    for (const buffer of writesOf(step)) {
      if (!writers.has(buffer)) writers.set(buffer, []);
      writers.get(buffer)!.push(task);
    }
    return task;
  });
}

/** Whether any of `starts` is, or must run before, one of `goals`. */
export function leadsTo(starts: Iterable<Task>, goals: ReadonlySet<Task>): boolean {
  const reached = new Set(starts);
  for (const task of reached) {
    if (goals.has(task)) return true;
    task.before.forEach((next) => reached.add(next));
  }
  return false;
}

/** Gives all the dependencies of `gone` to `kept`. */
export function absorb(kept: Task, gone: Task): void {
  for (const earlier of gone.after) {
    earlier.before.delete(gone);
    link(earlier, kept);
  }
  for (const later of gone.before) {
    later.after.delete(gone);
    link(kept, later);
  }
}

/** The steps in a valid order. Depth first, so that a value tends to be used while it is still in the cache. */
export function ordered(tasks: readonly Task[]): Step[] {
  const rank = new Map(tasks.map((task, i) => [task, i]));
  const waiting = new Map(tasks.map((task) => [task, task.after.size]));
  const ready = tasks.filter((task) => task.after.size === 0).reverse();
  const steps: Step[] = [];
  for (let task = ready.pop(); task; task = ready.pop()) {
    steps.push(task.step);
    for (const next of [...task.before].sort((a, b) => rank.get(b)! - rank.get(a)!)) {
      waiting.set(next, waiting.get(next)! - 1);
      if (waiting.get(next) === 0) ready.push(next);
    }
  }
  return steps;
}
