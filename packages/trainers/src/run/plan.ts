import { checkShards, threadLimit } from '@rl/compiler/internal';
import { cores, hasWorkers, packEnv, WORKER_TIMEOUT } from '@rl/envs/internal';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { isTensorEnv } from '@rl/tensor-envs';
import { defaultValues, SettingError } from '@rl/tensor/internal';
import { replacements, type AlgorithmFactory } from '../algorithm/define.js';
import { AGENT_OPTIONS, LOOP_OPTIONS, type LoopOptions } from '../algorithm/options.js';
import { continuedBudget, NO_STEP_LIMIT, planBudget } from './budget/options.js';
import { storedOptions } from './checkpoints/format.js';
import { checkEarlierRun, inheritedOptions, planOrigin } from './from/earlier-run.js';
import { checkLimits } from './limits.js';
import type { RunRequest } from './request.js';
import { planSelfPlay } from './self-play/options.js';
import type { RunConfig } from './summary.js';
import { checkEnv, checkImages, checkReplay, checkSupport } from './support.js';

const ASYNCHRONOUS_WORKERS = 2;
/** With fewer games to search at once, a worker's network would run on batches too small to be quick. */
const LEAST_GAMES_PER_WORKER = 8;
/** Each batch of a remote actor is a message and a snapshot of the weights, which single steps would not be worth. */
const LEAST_REMOTE_STEPS_PER_ENV = 32;

const RUN_SETTINGS = {
  seed: option(schema.number({ min: 0, max: Number.MAX_SAFE_INTEGER, integer: true }), 0),
  episodes: option(schema.count, 100),
  actions: option(schema.oneOf(['auto', 'greedy', 'sample']), 'auto'),
  workers: schema.countOrZero,
};

/** A value for each option of a run, also for those that users cannot set, or that have no effect. */
export function allOptions(
  { definition, listing }: AlgorithmFactory,
  options: RunConfig['options'],
): LoopOptions<'on-policy'> & LoopOptions<'off-policy'> & LoopOptions<'search'> {
  const all = { ...defaultValues(LOOP_OPTIONS[definition.loop]), ...listing.defaults, ...options, ...definition.fixed };
  return all as ReturnType<typeof allOptions>;
}

/** Whether a mixer or a central critic reads the global state. */
export function readsState({ definition }: AlgorithmFactory, options: { readonly centralCritic?: boolean }): boolean {
  return Boolean(definition.supports.globalState || options.centralCritic);
}

function workersUsed({ algorithm, env, workerTimeout }: RunRequest, workers: number, envs: number): number {
  const { name, loop, supports } = algorithm.factory.definition;
  parseOptions('train', { workerTimeout: WORKER_TIMEOUT }, { workerTimeout });
  if (workers === 0) {
    if (workerTimeout !== undefined) throw new UsageError('train: workerTimeout has no effect without workers.');
    return 0;
  }
  if (loop === 'offline') throw new UsageError(`${name} collects no steps, so it has no use for workers.`);
  packEnv('train', env);
  return supports.policyLag ? workers : Math.min(workers, envs);
}

/** Search takes most of a run's time, so it gets every core that the run may use. */
function searchWorkers({ algorithm, env }: RunRequest, envs: number): number {
  if (!algorithm.factory.listing.searches || !env.source || !hasWorkers()) return 0;
  const threads = threadLimit() ?? cores();
  return threads > 1 ? Math.min(threads, Math.floor(envs / LEAST_GAMES_PER_WORKER)) : 0;
}

function skipsCurriculum({ algorithm, env, curriculum }: RunRequest): boolean {
  parseOptions('train', { curriculum: schema.optional(schema.boolean) }, { curriculum });
  const { name, offline } = algorithm.factory.listing;
  if (curriculum === undefined || (env.successReturn !== undefined && !offline)) return curriculum === false;
  const why = offline ? `${name} learns from a dataset` : `${env.id ?? 'this environment'} has no successReturn`;
  throw new SettingError('curriculum', `curriculum has no effect, since ${why}. Remove it.`);
}

/** What this release chooses for the options that are not given. */
function usualOptions(
  { algorithm, env, remote, from }: RunRequest,
  preset?: RunConfig['options'],
): RunConfig['options'] {
  const { definition, listing } = algorithm.factory;
  const usual = {
    ...listing.defaults,
    ...(env.createAgainst && definition.gameDefaults),
    ...preset,
    ...(from && inheritedOptions(from, algorithm)),
    ...definition.implied?.(algorithm.options),
  };
  if (!remote || definition.loop !== 'off-policy' || !('stepsPerEnv' in usual)) return usual;
  return { ...usual, stepsPerEnv: Math.max(usual.stepsPerEnv as number, LEAST_REMOTE_STEPS_PER_ENV) };
}

/** @param earlier - The options of a run that continues, in place of all that this release would choose for it. */
function settle(request: RunRequest, earlier?: RunConfig['options']): RunConfig {
  const { algorithm, env, remote, seed, episodes, actions, from } = request;
  if (typeof algorithm?.factory !== 'function')
    throw new UsageError('train: give an algorithm, such as ppo(). One from defineAlgorithm() must be called too.');
  checkEnv(env);
  checkSupport(request);
  checkShards('train', request.shards);
  if (from !== undefined) checkEarlierRun(from, env);
  const { factory } = algorithm;
  const { definition, listing } = factory;
  const preset = Object.entries(listing.presets).find(([id]) => id === (env.twinOf ?? env.id))?.[1];
  const chosen = earlier ? { ...listing.defaults, ...earlier } : usualOptions(request, preset?.options);
  const given = factory(algorithm.options).options;
  // To leave `inputs` open is to take whatever an earlier run has found.
  const settled: RunConfig['options'] = {
    ...chosen,
    ...given,
    ...(given.inputs === null && { inputs: chosen.inputs }),
  };
  const idle = [
    ...(env.agents ? [] : Object.keys(AGENT_OPTIONS)),
    ...replacements(definition).flatMap(([key, others]) => (settled[key] ? others : [])),
  ];
  const options = Object.fromEntries(Object.entries(settled).filter(([key]) => !idle.includes(key)));
  const all = allOptions(factory, options);
  definition.check?.(all, env);
  if (definition.loop === 'off-policy') checkReplay(request, all);
  checkImages(algorithm, env, readsState(factory, all));
  const suitsWorkers = env.source && !env.createAgainst && !isTensorEnv(env);
  const isAsynchronous = definition.supports.policyLag && !remote && suitsWorkers && hasWorkers();
  const { workers = isAsynchronous ? ASYNCHRONOUS_WORKERS : searchWorkers(request, all.envs) } = request;
  const usualSteps = preset?.steps ?? listing.steps;
  const budget = planBudget(request, usualSteps);
  const settings = parseOptions('train', RUN_SETTINGS, { seed, episodes, actions, workers });
  const selfPlay = listing.searches
    ? undefined
    : planSelfPlay(request, budget.steps === NO_STEP_LIMIT ? usualSteps : budget.steps);
  const config: RunConfig = {
    algorithm: definition.name,
    ...budget,
    ...settings,
    workers: workersUsed(request, workers, all.envs),
    ...(listing.searches && { searches: true }),
    ...(remote && { remote: true }),
    ...(selfPlay && { selfPlay }),
    ...(skipsCurriculum(request) && { curriculum: false }),
    ...(from && { from: planOrigin(from, definition.loop, all, budget.steps) }),
    options,
  };
  checkLimits(config, request);
  return config;
}

/**
 * Settles every option of a run: the given ones, over the environment's preset, over the algorithm's defaults. Those that
 * would have no effect are left out.
 */
export function planRun(request: RunRequest): RunConfig {
  return settle(request);
}

/**
 * Settles a run that continues. What is not given is as it was, whatever has become of the presets and defaults since. An
 * option that did not exist then gets its value from `upgradeConfig`, or else the algorithm's default.
 */
export function replanRun({ from: _, ...request }: RunRequest, earlier: RunConfig): RunConfig {
  const planned = planRun(request);
  if (planned.algorithm !== earlier.algorithm) return planned;
  const { episodes = earlier.episodes, actions = earlier.actions, env, remote } = request;
  const { workers = env.source && !remote && !planned.searches ? earlier.workers : undefined } = request;
  const given = Object.entries(request.selfPlay ?? {}).filter(([, value]) => value !== undefined);
  const selfPlay = planned.selfPlay && { ...earlier.selfPlay, ...Object.fromEntries(given) };
  const { curriculum = earlier.curriculum } = request;
  const budget = continuedBudget(request, earlier);
  const config = settle(
    { ...request, ...budget, episodes, actions, workers, selfPlay, curriculum },
    storedOptions(earlier),
  );
  return { ...config, ...(earlier.from && { from: earlier.from }) };
}
