import { currentRuntime } from '@rl/runtime';
import { isTensorEnv } from '@rl/tensor-envs';
import type { Reason } from './choose/choices.js';
import type { RunRequest } from './request.js';
import type { RunConfig } from './summary.js';

/** Why a run's iterations are not one compiled call each, as a clause. Undefined if they are. */
export function oneCallObstacle({ env, algorithm, shards = 1 }: RunRequest, config: RunConfig): string | undefined {
  const { loop, fixed, supports } = algorithm.factory.definition;
  const runtime = currentRuntime();
  if (!isTensorEnv(env)) return 'the environment is no tensor environment, or has a transform or a wrapper around it';
  if (loop !== 'on-policy') return `${config.algorithm} is not on-policy`;
  if (config.remote) return 'it runs on other machines';
  if (config.workers > 0) return 'it runs on workers';
  if ({ ...config.options, ...fixed }.novelty) return 'novelty counts its states in JavaScript';
  if (supports.demonstrations) return 'its demonstrations are drawn in JavaScript';
  if (shards > 1) return 'shards take one update at a time';
  return runtime.compiled ? undefined : `${runtime.name} compiles nothing`;
}

/** Only for a run that collects from a tensor environment: how it does so on the current runtime, and why. */
export function tensorEnvReason(request: RunRequest, config: RunConfig): Reason | undefined {
  if (!isTensorEnv(request.env) || request.algorithm.factory.listing.offline) return undefined;
  const obstacle = oneCallObstacle(request, config);
  const message =
    obstacle === undefined
      ? 'The tensor environment compiles with the policy and the updates, so each iteration is one call.'
      : `The tensor environment is stepped like an ordinary one, which is slower, since ${obstacle}.`;
  return { settings: ['env'], message };
}
