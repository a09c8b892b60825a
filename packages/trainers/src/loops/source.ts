import * as tf from '@tensorflow/tfjs-core';
import { collector, freeRunningCollector, inStepCollector } from '@rl/collectors';
import type { Policy, Versioned } from '@rl/collectors';
import { OnWorkers, ResumableSource, type Opened, type Start } from '@rl/collectors/internal';
import type { CompiledRuntimeName } from '@rl/compiler';
import { atDifficulty, type EnvDefinition } from '@rl/envs';
import { compile, processorRuntime, toArrays, traceProgram } from '@rl/runtime';
import { UsageError, zeros, type TensorDict } from '@rl/tensor';
import { exampleInput, type Acting } from '../agents/acting.js';
import type { LoopContext } from './loop.js';

/** How much a loop collects at a time. */
export interface Collecting {
  readonly envs: number;
  readonly stepsPerEnv: number;
  readonly randomSteps?: number;
  /** Whether the workers are asynchronous, each with `envs` environments. */
  readonly freeRunning?: boolean;
}

/** Compiles a policy for this thread. It shares the learner's variables, so it is never out of date. */
export function compiledPolicy({ act, output }: Acting): Policy & Disposable {
  const compiled = compile(act, { runtime: processorRuntime() });
  const run: Policy['act'] = (input, into) => void compiled(input, into);
  return Object.assign(compiled, { output, act: run });
}

/** What a collector is opened with. */
type Opening = Collecting & Start & { readonly env: EnvDefinition };

/** Only a collector on other machines has no `setDifficulty`. */
type Adjustable = Opened & { setDifficulty?(difficulty: number): void };

function onWorkers(run: LoopContext, acting: Acting, { freeRunning, env, ...sizes }: Opening): Adjustable {
  const { workers, workerTimeout, openRemote } = run;
  const { name: runtime, compiled } = processorRuntime();
  if (!compiled && !openRemote) {
    throw new UsageError(
      `Workers run the compiled policy, so they cannot be used on ${runtime}. Choose native or wasm, or 0 workers.`,
    );
  }
  const rows = freeRunning || openRemote ? sizes.envs : Math.ceil(sizes.envs / workers);
  const example = { ...exampleInput(env.observation, acting, rows), policySteps: zeros([rows, 1]) };
  // The weights go by their tfjs names, which also finds the variables that a user's network has not declared.
  const program = traceProgram(acting.act, example);
  const variables = Object.fromEntries(
    program.weights.map(({ name }) => [name, tf.engine().registeredVariables[name]]),
  );
  const options = { ...sizes, env, workers, workerTimeout, program, runtime: runtime as CompiledRuntimeName };
  const remote = openRemote?.({ ...sizes, program });
  const inStep = remote || freeRunning ? undefined : inStepCollector(options);
  const threads = remote ? undefined : (inStep ?? freeRunningCollector(options));
  const saveable = remote ?? inStep;
  const source = remote ?? threads!;
  return {
    ...(saveable && { saveState: () => saveable.saveState(), restoreState: (state) => saveable.restoreState(state) }),
    close: () => source.close(),
    isRemote: openRemote !== undefined,
    nextBatch(into) {
      source.setWeights(toArrays(variables));
      return source.nextBatch(into as TensorDict<Versioned>);
    },
    takeEpisodes: () => source.takeEpisodes(),
    setDifficulty: threads?.setDifficulty.bind(threads),
    get steps() {
      return source.steps;
    },
    get activity() {
      return source instanceof OnWorkers ? source.reports : source.steps;
    },
  };
}

/** A collector that takes the curriculum's difficulty ahead of every batch, and shows it the episodes. */
function following(curriculum: NonNullable<LoopContext['curriculum']>, opened: Adjustable, streams: number): Opened {
  return {
    ready: opened.ready,
    saveState: opened.saveState?.bind(opened),
    restoreState: opened.restoreState?.bind(opened),
    close: () => opened.close(),
    nextBatch(into) {
      opened.setDifficulty!(curriculum.difficulty);
      return opened.nextBatch(into);
    },
    takeEpisodes() {
      const episodes = opened.takeEpisodes();
      curriculum.add(episodes, streams);
      return episodes;
    },
    get steps() {
      return opened.steps;
    },
    get activity() {
      return opened.activity;
    },
  };
}

/** A run's collector: on this thread, or on its workers, which get the present weights ahead of every batch. */
export function openSource(run: LoopContext, acting: Acting, collecting: Collecting): ResumableSource {
  const { envs, stepsPerEnv, randomSteps } = collecting;
  const { curriculum } = run;
  if (curriculum && run.openRemote) {
    throw new UsageError(
      'Actors on other machines cannot follow a rising difficulty. Use workers on this machine, or set curriculum to ' +
        'false to train at full difficulty.',
    );
  }
  const policy = run.workers > 0 || run.openRemote ? undefined : run.parts.keep('collecting', compiledPolicy(acting));
  const open = (start: Start, env: EnvDefinition): Adjustable =>
    policy
      ? collector({ ...start, env, envs, stepsPerEnv, randomSteps, policy })
      : onWorkers(run, acting, { ...collecting, ...start, env });
  const streams = collecting.freeRunning && !policy ? envs * run.workers : envs;
  const source = new ResumableSource(run.rng, (start) =>
    curriculum
      ? following(curriculum, open(start, atDifficulty(run.agents.env, curriculum.difficulty)), streams)
      : open(start, run.agents.env),
  );
  // Its state may be on other threads, so a checkpoint asks for that by itself.
  run.parts.keep('source', { close: () => source.close() });
  return source;
}
