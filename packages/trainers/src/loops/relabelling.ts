import { hindsight, type Hindsight, type HindsightOptions } from '@rl/buffers';
import { hindsightCopies } from '@rl/buffers/internal';
import type { Collected } from '@rl/collectors';
import type { EnvDefinition } from '@rl/envs';
import { checkGoal } from '@rl/envs/internal';
import { KEYS, UsageError, type TensorDict } from '@rl/tensor';
import type { LoopOptions } from '../algorithm/options.js';
import type { LoopContext } from './loop.js';
import type { ReplayTrainer } from './replay-trainer.js';

/* The option `hindsight`: the off-policy loop also stores copies of its steps with other goals. */

type Options = LoopOptions<'off-policy'>;

/** What a copy needs of a step. Collectors differ in their other keys, and a run may resume on another kind. */
const READ = [KEYS.observation, KEYS.action, KEYS.next, KEYS.streamId, KEYS.episodeId, KEYS.stepCount, KEYS.isFirst];

const settings = (given: NonNullable<Options['hindsight']>): Pick<HindsightOptions, 'copies' | 'strategy'> =>
  typeof given === 'number' ? { copies: given } : given;

/** The rows that the buffer gets for each step. */
export function rowsPerStep({ hindsight: given }: Partial<Pick<Options, 'hindsight'>>): number {
  return given ? 1 + hindsightCopies(settings(given)) : 1;
}

const refusal = (name: string, why: string): UsageError =>
  new UsageError(`${name}: hindsight ${why}, or set hindsight to null.`);

/** Refuses hindsight for a task or with options that it does not suit. */
export function checkHindsight(name: string, options: Options, env: EnvDefinition): void {
  if (rowsPerStep(options) === 1) return;
  if (env.agents) throw refusal(name, 'relabels the goal of a single agent. Use an environment with one');
  if (!env.goal) {
    throw refusal(
      name,
      `needs a goal with a reward function, but ${env.id ?? 'this environment'} has none. Give defineEnv a ` +
        'goal: { achieved, desired, reward }, and give it again after transformEnv. In Gymnasium, give the environment ' +
        'compute_reward, and the arrays achieved_goal and desired_goal in its observation. Do that',
    );
  }
  checkGoal(name, env);
  const other = (['memory', 'novelty'] as const).find((key) => options[key]);
  if (other) throw refusal(name, `does not combine with ${other}. Remove that`);
}

/** Stores the copies of the steps that it is given, once their episodes have ended. */
export class Relabelling {
  private readonly hindsight: Hindsight;

  constructor(
    private readonly run: LoopContext,
    name: string,
    { hindsight: given, nSteps, gamma }: Options,
    private readonly trainer: ReplayTrainer,
  ) {
    if (trainer.replay.hasSequences) throw refusal(name, 'gives single steps, not sequences. Use dqn or sac');
    const goal = run.parts.keep('goal', run.agents.env.goal!);
    const window = nSteps > 1 ? { steps: nSteps, gamma } : undefined;
    const rng = run.rng.split('hindsight');
    this.hindsight = run.parts.keep('hindsight', hindsight({ ...settings(given!), goal, window, rng }));
  }

  push(batch: TensorDict<Collected>): void {
    this.store(this.hindsight.push((batch as TensorDict).select(...READ.filter((key) => key in batch.fields))));
  }

  flush(): void {
    this.store(this.hindsight.flush());
  }

  private store(rows: TensorDict<unknown>): void {
    const copies = rows as TensorDict<Collected>;
    if (copies.size === 0) return;
    this.trainer.storeCopies(copies);
    // A goal that is always the same would otherwise have no spread to standardise the new ones by.
    this.run.agents.observe(copies.fields);
  }
}
