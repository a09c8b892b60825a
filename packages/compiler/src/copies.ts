import { UsageError } from '@rl/tensor';
import { Executable, type Storage } from './executable.js';
import type { Graph } from './graph/graph.js';
import type { Copies, Device, Stored, Target } from './target.js';

type Variables = readonly (readonly Stored[])[];

/** Copies run side by side, so none may see what another writes. */
function checkIndependent({ updates }: Graph, variables: Variables): void {
  const users = new Map<Stored, number>();
  for (const stored of variables.flat()) users.set(stored, (users.get(stored) ?? 0) + 1);
  if (variables.every((own) => updates.every(({ variable }) => users.get(own[variable]) === 1))) return;
  throw new UsageError('A function of a batch assigns a variable that another uses. Give each its own.');
}

/** Compiles a graph once, for several lists of variables. Each copy runs the code of a single one, so it gives its bits. */
export function copiesOn(target: Target | Device, graph: Graph, variables: Variables): Copies {
  checkIndependent(graph, variables);
  if (target.name === 'cuda') return target.compileCopies(graph, variables);
  const generated = target.generate(graph, variables.length === 1);
  const sharingCode = { ...target, generate: () => generated };
  const copies: Executable[] = [];
  const close = (): void => copies.forEach((copy) => copy.close());
  try {
    for (const own of variables) copies.push(new Executable(sharingCode, graph, own as readonly Storage[]));
    return { copies, runAll: target.together(copies.map(({ linked }) => linked!)), close };
  } catch (error) {
    close();
    throw error;
  }
}
