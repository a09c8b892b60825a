import type { Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { plainNumber, RNG } from '@rl/envs/internal';
import type { Decision, ReplayStep } from '@rl/envs/replay';
import { schema, type Rng, type Spec } from '@rl/tensor';
import { checkPolicy } from '../actor.js';
import { ENV, parseWithEnv, POLICY } from '../options.js';
import { moments } from '../play.js';
import type { Policy, PolicyOutput } from '../policy.js';
import { programPolicy } from '../program-policy.js';
import { explainer } from './explainer.js';
import { illustrator } from './illustrator.js';

/** Who plays what, for a replay. */
export interface ReplaySource {
  /** Without a drawing, its pictures show the observation. */
  readonly env: EnvDefinition;
  /** A trained policy, such as `agent.policy`, whose `predictions` explain its steps. Or any other policy. */
  readonly policy: { readonly program: Program; readonly predictions?: Program } | Policy<Spec, unknown>;
  /** With the same generator, `play` and `evaluate` play the same episodes. */
  readonly rng: Rng;
}

/** A moment of one of the episodes that {@link replaySteps} plays. */
export interface PlayedStep {
  readonly step: ReplayStep;
  /** The episodes before this one. */
  readonly episode: number;
  /** How many steps make a second of playback. */
  readonly stepsPerSecond: number;
}

export const SOURCE_OPTIONS = { env: ENV, policy: POLICY, rng: RNG };

/**
 * `play`, with each moment as plain data: its picture and observation, and the action, reward and predictions of the step
 * that was taken from it. It plays only as far as is asked for, and leaving the loop closes the instance.
 *
 * @param options.episodes - Default: no end.
 */
export async function* replaySteps(
  options: ReplaySource & { readonly episodes?: number },
): AsyncGenerator<PlayedStep, void, undefined> {
  const where = 'replaySteps';
  const { env, rng, episodes } = parseWithEnv(
    where,
    { ...SOURCE_OPTIONS, episodes: schema.optional(schema.count) },
    options,
  );
  const given = options.policy;
  const trained = 'program' in Object(given) ? (given as Exclude<typeof given, Policy<Spec, unknown>>) : undefined;
  using loaded = trained && programPolicy(trained.program, { action: env.action, runtime: 'wasm' });
  const acting = (loaded ?? given) as Policy;
  checkPolicy(where, acting, env.action);
  using explain = explainer(env, trained);
  let decisions: Decision[] = [];
  const policy: Policy<Spec, unknown> = {
    output: acting.output,
    act(input, output) {
      const returned = acting.act(input, output as PolicyOutput);
      decisions = explain.decisions(input, (output as PolicyOutput).action);
      // For the check that it returns nothing.
      return returned;
    },
  };
  const illustrate = illustrator(env);
  /** A moment is whole once its step has been taken. */
  let waiting: PlayedStep | undefined;
  for await (const { envs, drawing, episode, step, done, return: sum } of moments(where, {
    env,
    policy,
    rng,
    episodes,
  })) {
    const { reward, terminated } = envs.outcome;
    if (waiting) yield { ...waiting, step: { ...waiting.step, decisions, reward: plainNumber(reward.data[0]) } };
    const { stepsPerSecond, ...seen } = illustrate(drawing, envs.observation);
    const moment = { step, return: plainNumber(sum), ...seen, decisions: [] };
    waiting = done ? undefined : { step: moment, episode, stepsPerSecond };
    if (done)
      yield { step: { ...moment, ending: terminated.data[0] ? 'terminated' : 'truncated' }, episode, stepsPerSecond };
  }
}
