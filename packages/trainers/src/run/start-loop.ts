import { rescaleActions, type EnvDefinition } from '@rl/envs';
import { Rng } from '@rl/tensor';
import { Agents } from '../agents/agents.js';
import { CLOCK, type RunClock } from '../loops/clock.js';
import type { Loop, LoopContext } from '../loops/loop.js';
import { offPolicyLoop } from '../loops/off-policy.js';
import { offlineLoop } from '../loops/offline.js';
import { onPolicyLoop } from '../loops/on-policy/on-policy.js';
import { inUnitActions } from '../loops/recorded.js';
import { searchLoop } from '../loops/search/search.js';
import type { PartRegistry } from '../model/registry.js';
import { Curriculum } from './curriculum.js';
import { oneCallObstacle } from './one-call.js';
import { allOptions, readsState } from './plan.js';
import type { RunRequest } from './request.js';
import type { RunConfig } from './summary.js';

/** Builds the algorithm's networks and learners, and the loop that trains them on `env`. */
export function startLoop(
  request: RunRequest,
  config: RunConfig,
  env: EnvDefinition,
  parts: PartRegistry,
  clock?: RunClock,
): [LoopContext, Loop] {
  const { algorithm, dataset, remote, shards, workerTimeout } = request;
  const { definition } = algorithm.factory;
  const options = allOptions(algorithm.factory, config.options);
  const model = { ...options, readsState: readsState(algorithm.factory, options) };
  const rng = new Rng(config.seed);
  const successReturn = definition.loop === 'offline' || config.curriculum === false ? undefined : env.successReturn;
  const agents = new Agents(rescaleActions(env), model, { parts, rng, actions: definition.supports.actions });
  if (clock) for (const group of agents.groups) group.parts.once(CLOCK, () => clock);
  // An offline loop spreads its evaluations over its steps, and with a clock it needs them for nothing else.
  const steps = clock && definition.loop === 'offline' ? Math.min(config.steps, definition.steps) : config.steps;
  const run: LoopContext = {
    agents,
    curriculum: successReturn === undefined ? undefined : parts.keep('curriculum', new Curriculum(successReturn)),
    tensorEnv: oneCallObstacle(request, config) === undefined ? env : undefined,
    dataset: dataset && inUnitActions(dataset, env),
    openRemote: remote && ((asked) => remote({ ...asked, env, unitActions: true })),
    ...{ parts, rng, steps, shards, workers: config.workers, workerTimeout },
  };
  if (definition.loop === 'on-policy') return [run, onPolicyLoop(run, definition, options)];
  if (definition.loop === 'off-policy') return [run, offPolicyLoop(run, definition, options)];
  if (definition.loop === 'search') return [run, searchLoop(run, definition, options)];
  return [run, offlineLoop(run, definition, options)];
}
