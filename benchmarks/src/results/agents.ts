import { evaluate, programPolicy, randomPolicy, type Policy } from '@rl/collectors';
import { builtInEnv, fleeChasers, type EnvDefinition } from '@rl/envs';
import { pettingZooEnv } from '@rl/gymnasium';
import { Rng, type NdArray } from '@rl/tensor';
import { maddpg, train, type TrainedPolicy } from '@rl/trainers';
import type { SavedRun } from '@rl/trainers/node';
import { PETTING_ZOO, type Task } from './tasks.js';

interface Scores {
  readonly measure: string;
  readonly untrained: number;
  readonly trained: readonly number[];
}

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

/** Untrained chasers are the best of random actions and each seed's first weights. */
async function onTag(runs: readonly SavedRun[]): Promise<Scores> {
  let untrained = await catchesOf(randomPolicy(tag.action) as Policy);
  const trained: number[] = [];
  for (const { policy, config } of runs) {
    const first = await train({ algorithm: maddpg(), env: tag, steps: 1, episodes: 1, seed: config.seed });
    untrained = Math.max(untrained, await catchesOfTrained(first.policy));
    trained.push(await catchesOfTrained(policy));
  }
  return { measure: 'Catches', untrained, trained };
}

async function returnsOn(name: string, runs: readonly SavedRun[]): Promise<Scores> {
  const env = name.startsWith(PETTING_ZOO) ? await pettingZooEnv(name.slice(PETTING_ZOO.length)) : builtInEnv(name);
  const { returnMean } = await play(env, randomPolicy(env.action) as Policy);
  return { measure: 'Return', untrained: returnMean, trained: runs.map(({ summary }) => summary.returnMean) };
}

export const AGENTS_HEAD =
  '| Environment | Algorithm | Steps | Measure | Untrained | Each seed | Longest run, s |\n' +
  '| --- | --- | --: | --- | --: | --- | --: |\n';

/** A preset's row, beside play that has learned nothing. */
export async function agentsRow({ env, algorithm }: Task, runs: readonly SavedRun[]): Promise<string> {
  const { measure, untrained, trained } = await (env === tag.id ? onTag(runs) : returnsOn(env, runs));
  const each = trained.map((score) => score.toFixed(2)).join(', ');
  const steps = runs[0].config.steps.toLocaleString('en-US');
  const seconds = Math.ceil(Math.max(...runs.map(({ summary }) => summary.trainSeconds)));
  return `| ${[env, `\`${algorithm}\``, steps, measure, untrained.toFixed(2), each, seconds].join(' | ')} |\n`;
}
