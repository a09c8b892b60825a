import { Rng } from '@rl/tensor';
import { Agents } from '../agents/agents.js';
import { PartRegistry } from '../model/registry.js';
import { allOptions, planRun } from '../run/plan.js';
import { startLoop } from '../run/start-loop.js';

/** An environment's groups as an algorithm would have them, with nothing built for them yet. */
export function agentsFor(env, { factory, options: given }) {
  const options = allOptions(factory, given);
  const parts = new PartRegistry();
  const run = { parts, rng: new Rng(0), actions: factory.definition.supports.actions };
  return { options, agents: new Agents(env, { ...options, readsState: true }, run) };
}

/** A run's loop, to be stepped, saved and restored by hand. */
export function openRun(request) {
  const parts = new PartRegistry();
  const [, loop] = startLoop(request, planRun(request), request.env, parts);
  return {
    async runTo(steps) {
      while (loop.steps() < steps) await loop.round();
      return { ...parts.state.saveState(), source: await loop.source.saveState() };
    },
    async restore({ source, ...own }) {
      parts.state.restoreState(own);
      await loop.source.restoreState(source);
    },
    close: () => parts.close(),
  };
}
