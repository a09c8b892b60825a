import { evaluate, randomPolicy } from '@rl/collectors';
import type { ActionOf, Feedback } from '@rl/envs';
import { Rng, type Spec } from '@rl/tensor';
import type { Task } from './tasks.js';

/** Far from any seed that a run is given, so that no policy has met these episodes. */
const SEED = 2 ** 40;
/** Where an episode of a game without a time limit is cut off. */
const MOST_STEPS = 100_000;

/** What `rl export --format js` writes. */
export interface ExportedModule {
  createPolicy(options: { seed: number }): { reset(): void; act(observation: unknown): ActionOf<Spec> };
}

/** The returns that score 0 and 1. */
export interface Baselines {
  readonly randomReturn: number;
  readonly targetReturn: number;
}

/** @param start - Begins an episode, and gives the function that takes its next step. */
function meanReturn({ definition }: Task, episodes: number, start: (rng: Rng) => () => Feedback): number {
  const { maxSteps = MOST_STEPS } = definition;
  let total = 0;
  for (let episode = 0; episode < episodes; episode++) {
    const step = start(new Rng(SEED).split(episode));
    for (let steps = 0; steps < maxSteps; steps++) {
      const { reward, terminated, truncated } = step();
      total += reward;
      if (terminated || truncated) break;
    }
  }
  return total / episodes;
}

/** The mean return of an exported policy. It gets the same starting states as the script. */
export function exportedReturn(task: Task, exported: ExportedModule, episodes: number): number {
  const policy = exported.createPolicy({ seed: 0 });
  return meanReturn(task, episodes, (rng) => {
    const env = task.definition.create(rng);
    let observation = env.reset();
    policy.reset();
    return () => {
      const result = env.step(policy.act(observation));
      observation = result.observation;
      return result;
    };
  });
}

function targetReturn(task: Task, episodes: number): number {
  if (typeof task.target === 'number') return task.target;
  const { rules, scripted } = task.target;
  return meanReturn(task, episodes, (rng) => {
    const state = rules.reset(rng);
    return () => rules.step(state, scripted(state), rng);
  });
}

/** Plays a task at random, and with its script if it has one. */
export async function baselines(task: Task, episodes: number): Promise<Baselines> {
  const env = task.definition;
  const random = await evaluate({ env, policy: randomPolicy(env.action), episodes, rng: new Rng(SEED) });
  return { randomReturn: random.returnMean, targetReturn: targetReturn(task, episodes) };
}
