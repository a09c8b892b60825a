// A page that runs a workload of benchmarks/workloads.
import { builtInEnv } from '@rl/envs';
import { algorithmNamed, train, type RunSummary } from '@rl/trainers';

/** The contents of a workload's file. */
export type Workload = { algorithm: string; env: string; steps: number } & Record<string, unknown>;

async function run({ algorithm, env, steps, ...options }: Workload, seed: number): Promise<RunSummary> {
  return (await train({ algorithm: algorithmNamed(algorithm, options), env: builtInEnv(env), steps, seed })).summary;
}

/** What the page adds to its global object. */
export type TrainingPage = { readonly run: typeof run };

Object.assign(globalThis, { run });
