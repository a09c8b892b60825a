// Usage: pnpm results:agents [--filter REGEX] [--runs FOLDER]
// Trains the presets for many agents on seeds 0 to 2, and prints each beside play that has learned nothing.
import { parseArgs } from 'node:util';
import { evaluate, programPolicy, randomPolicy, type Policy } from '@rl/collectors';
import { builtInEnv, fleeChasers, type EnvDefinition } from '@rl/envs';
import { Rng, type NdArray } from '@rl/tensor';
import { maddpg, train, type TrainedPolicy } from '@rl/trainers';
import type { SavedRun } from '@rl/trainers/node';
import { runOf } from './runs.js';
import { AGENT_TASKS } from './tasks.js';

const EPISODES = 500;
const tag = builtInEnv('Tag-v0') as EnvDefinition;

const play = (env: EnvDefinition, policy: Policy): ReturnType<typeof evaluate> =>
  evaluate({ env, policy, episodes: EPISODES, rng: new Rng(0).split('yardstick') });

/** The catches an episode of a policy's chasers, when the script plays the evader. */
async function catchesOf(chasers: Policy): Promise<number> {
  const act: Policy['act'] = (input, output) => {
    chasers.act(input, output);
    const [observation, action] = [input.observation, output.action] as Record<string, NdArray>[];
    action.evaders.data.set(fleeChasers(observation.evaders.data));
  };
  return -(await play(tag, { output: chasers.output, act })).groupReturns!.evaders;
}

async function catchesOfTrained({ program, action }: TrainedPolicy): Promise<number> {
  using policy = programPolicy(program, { action });
  return await catchesOf(policy);
}

/** Untrained chasers are the better of two: the first weights of the seed, and random actions. */
async function onTag({ policy, config: { seed } }: SavedRun): Promise<string> {
  const untrained = await train({ algorithm: maddpg(), env: tag, steps: 1, episodes: 1, seed });
  const before = Math.max(
    await catchesOfTrained(untrained.policy),
    await catchesOf(randomPolicy(tag.action) as Policy),
  );
  const after = await catchesOfTrained(policy);
  return `${after.toFixed(2)} catches, ${(after / before).toFixed(0)}× the ${before.toFixed(2)} of untrained ones`;
}

async function gapClosed(id: string, { summary: { returnMean } }: SavedRun): Promise<string> {
  const env = builtInEnv(id);
  const random = (await play(env, randomPolicy(env.action) as Policy)).returnMean;
  return `${returnMean.toFixed(1)}, ${(100 * (1 - returnMean / random)).toFixed(0)}% of the way from ${random.toFixed(1)} to 0`;
}

const { values } = parseArgs({
  options: { filter: { type: 'string', default: '' }, runs: { type: 'string', default: 'runs/results' } },
});
for (const task of AGENT_TASKS.filter(({ algorithm, env }) => new RegExp(values.filter).test(`${algorithm} ${env}`))) {
  for (const seed of [0, 1, 2]) {
    const run = await runOf(values.runs, task, seed);
    const score = await (task.env === tag.id ? onTag(run) : gapClosed(task.env, run));
    const cost = `${run.config.steps} steps in ${Math.ceil(run.summary.trainSeconds)} s`;
    console.log(`${task.algorithm} ${task.env}, seed ${seed}: ${score}; ${cost}`);
  }
}
