import { asyncBatchEnv, type AsyncBatchedEnv, type Drawing, type EnvDefinition } from '@rl/envs';
import { copyOfDefinition, RNG } from '@rl/envs/internal';
import { schema, UsageError, type Rng, type Spec } from '@rl/tensor';
import { Actor, checkPolicy } from './actor.js';
import { ENV, parseWithEnv, POLICY } from './options.js';
import type { Policy } from './policy.js';

/** Options of {@link play}. */
export interface PlayOptions<O extends Spec, A extends Spec, Out> {
  /** Its instances need a `drawing`. */
  readonly env: EnvDefinition<O, A>;
  readonly policy: Policy<NoInfer<O>, Out>;
  /** With the same generator, `evaluate` plays the same episodes. */
  readonly rng: Rng;
  /** Default: no end. */
  readonly episodes?: number;
}

const OPTIONS = { env: ENV, policy: POLICY, rng: RNG, episodes: schema.optional(schema.count) };

/** A moment of an episode that {@link play} is playing. */
export interface Frame {
  /** It shows this moment until the next frame is asked for. */
  readonly drawing: Drawing;
  /** The episodes before this one. */
  readonly episode: number;
  /** This episode's steps so far. */
  readonly step: number;
  /** The sum of their rewards. */
  readonly return: number;
  /** Whether this is the episode's last frame. */
  readonly done: boolean;
}

/** A frame with what else is known of its moment. The arrays of `envs` hold it until the next is asked for. */
export interface Moment extends Omit<Frame, 'drawing'> {
  readonly drawing: Drawing | undefined;
  readonly envs: AsyncBatchedEnv;
}

/** {@link play}, also for an environment without a drawing. */
export async function* moments(
  where: string,
  options: PlayOptions<Spec, Spec, unknown>,
): AsyncGenerator<Moment, void, undefined> {
  const { env, policy, rng, episodes = Infinity } = parseWithEnv(where, OPTIONS, options);
  checkPolicy(where, policy, env.action);
  let drawing: Drawing | undefined;
  const create: EnvDefinition['create'] = (own) => {
    const instance = env.create(own);
    ({ drawing } = instance);
    return instance;
  };
  const envs = await asyncBatchEnv({ ...copyOfDefinition(env), create }, { size: 1, rng });
  try {
    const actor = new Actor(envs, policy.output, rng);
    for (let episode = 0, policySteps = 0; episode < episodes; episode++) {
      await envs.resetFinished();
      let moment: Moment = { drawing, envs, episode, step: 0, return: 0, done: false };
      yield moment;
      while (!moment.done) {
        await actor.step(policy, policySteps++);
        const { reward, done } = envs.outcome;
        moment = { ...moment, step: moment.step + 1, return: moment.return + reward.data[0], done: done.data[0] === 1 };
        yield moment;
      }
    }
  } finally {
    await envs.close();
  }
}

/**
 * Lets a policy act in a new instance of an environment, one step for each frame that is asked for. An episode of n
 * steps has n + 1 frames. A recurrent policy keeps its state from step to step. Leaving the loop closes the instance.
 *
 * @example
 * for await (const { drawing } of play({ env, policy, rng })) {
 *   drawing.draw(canvas.getContext('2d'));
 *   await new Promise((resume) => setTimeout(resume, 1000 / drawing.stepsPerSecond));
 * }
 */
export async function* play<O extends Spec, A extends Spec, Out>(
  options: PlayOptions<O, A, Out>,
): AsyncGenerator<Frame, void, undefined> {
  for await (const { drawing, envs: _, ...frame } of moments('play', options as PlayOptions<Spec, Spec, unknown>)) {
    if (drawing === undefined) {
      const advice = 'Give defineEnv the option drawing: { width, height, draw(state, context) }.';
      throw new UsageError(`${options.env.id ?? 'The environment'} has no drawing. ${advice}`);
    }
    yield { drawing, ...frame };
  }
}
