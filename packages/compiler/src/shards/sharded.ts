import type { TypedArray } from '@rl/tensor';
import { Executable, type Storage } from '../executable.js';
import type { Graph } from '../graph/graph.js';
import { simplify } from '../graph/simplify.js';
import { validateGraph } from '../graph/validate.js';
import type { Runnable, Stored, Target } from '../target.js';
import { Share, viewOf } from './share.js';
import { batchOf, splitGraph } from './split.js';
import { planStages, type Slot } from './stages.js';
import type { Team } from './team.js';

/**
 * Compiles a graph so that each thread of a team computes some of the batch's rows. The variables stay with the caller,
 * and change only after every thread has finished.
 */
export function shardedOn(target: Target, graph: Graph, stored: readonly Stored[], team: Team): Runnable {
  const variables = stored as readonly Storage[];
  const count = Math.min(team.size, batchOf(graph));
  if (count === 1) return new Executable(target, graph, variables);
  validateGraph(graph);
  const plan = planStages(splitGraph(simplify(graph), count));
  const memory = new SharedArrayBuffer(plan.size);
  const [own, ...others] = Array.from({ length: team.size }, (_, thread) => plan.threads[thread] ?? []);
  let share!: Share;
  let assignment: number;
  try {
    assignment = team.load(
      others.map((stages) => ({ runtime: target.name, stages, memory })),
      () => (share = new Share(target, own, memory, variables)),
    );
  } catch (error) {
    share?.close();
    throw error;
  }
  const viewsOf = (slots: ReadonlyMap<number, Slot>): [number, TypedArray][] =>
    [...slots].map(([index, slot]) => [index, viewOf(memory, slot)]);
  const [batch, weights] = [plan.inputs, plan.weights].map(viewsOf);
  return {
    run(inputs, outputs) {
      for (const [index, view] of batch) view.set(inputs[index]);
      for (const [index, view] of weights) variables[index].read(view);
      for (let stage = 0; stage < own.length - 1; stage++) team.run(assignment, stage, () => share.run(stage));
      share.run(own.length - 1, outputs);
    },
    close: () => share.close(),
  };
}
