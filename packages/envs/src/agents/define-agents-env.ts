import { KEYS, schema, UsageError } from '@rl/tensor';
import type { BinarySpec, CompositeSpec, Fields, Rng, Spec, Stacked } from '@rl/tensor';
import { checkOptions, isRecord, isSpec } from '@rl/tensor/internal';
import { isPromise, type Awaitable } from '../awaitable.js';
import { checkRules, RULE_OPTIONS } from '../define-env.js';
import { checkFeedback, DefinedEnv } from '../defined-env.js';
import type { ObservationBuffer, SharedRules } from '../rules.js';
import type { AsyncEnv, Env, EnvDefinition, StepResult } from '../env.js';
import type { ActionOf, Feedback, ObservationOf } from '../step-values.js';
import { checkedLater } from '../option-schemas.js';
import { describeValue, ValueProblem } from '../value-problem.js';
import { checkGroups, mapGroups, specsOfGroups, type AgentGroups } from './groups.js';
import { jointObserver, type Observer } from './joint-observer.js';
import { Roster, type PresenceRules } from './roster.js';
import { actionSplitter } from './split-actions.js';

/**
 * The observation of an environment with the groups `G` and, unless that is undefined, the global state `W`.
 *
 * @typeParam P - The groups whose agents join and leave.
 */
export type AgentsObservation<
  G extends AgentGroups,
  W extends Spec | undefined = undefined,
  P extends string = never,
> = CompositeSpec<
  { readonly [K in keyof G]: Stacked<G[K]['observation']> } & (W extends Spec ? { readonly state: W } : unknown) &
    ([P] extends [never] ? unknown : { readonly agentPresent: CompositeSpec<{ readonly [K in P]: BinarySpec }> })
>;

/** The action of an environment with the groups `G`. */
export type AgentsAction<G extends AgentGroups> = CompositeSpec<{ readonly [K in keyof G]: Stacked<G[K]['action']> }>;

/** What the agents earned in a step, and whether it ended the episode for all of them. */
export interface AgentsFeedback<G extends AgentGroups = AgentGroups> extends Omit<Feedback, 'reward'> {
  /**
   * What every agent gets; or for each group, what each of its agents gets or a list with a number for each. An agent
   * that was absent ahead of the step gets 0.
   */
  readonly reward: number | { readonly [K in keyof G]: number | ArrayLike<number> };
  /**
   * For any of the groups in `present`: which of its agents leave in this step because they are cut off, as by a time
   * limit of their own. Any other agent that leaves has terminated.
   */
  readonly agentTruncated?: { readonly [K in keyof G]?: ArrayLike<boolean> };
}

/**
 * Options of {@link defineAgentsEnv}. Those that it shares with `defineEnv` mean the same.
 *
 * @typeParam W - The spec of the global state.
 * @typeParam S - The state of one episode, or a promise of it.
 * @typeParam P - The groups whose agents join and leave.
 */
export interface DefineAgentsEnvOptions<
  G extends AgentGroups,
  W extends Spec | undefined,
  S extends object,
  Saved = unknown,
  F extends Awaitable<AgentsFeedback<G>> = AgentsFeedback<G>,
  P extends string = never,
> extends SharedRules<S, Saved> {
  /** For each group, its number of agents and the specs of one of them. */
  readonly agents: G;
  /** The spec of a view of the whole world, which central critics learn from and no agent sees. Default: none. */
  readonly state?: W;
  /**
   * For each group whose agents join and leave on their own: whether agent number `agent` is in play. Nothing is learned
   * from an absent one, and `step` should ignore its action. `observe` is called for it only in the step that truncates
   * it. Default: all are always present.
   */
  readonly present?: { readonly [K in P]: (state: Awaited<S>, agent: number) => boolean };
  /**
   * For each group, what agent number `agent` of it sees; and under `state`, the global state if there is one. To
   * allocate nothing, fill `out` and return it.
   */
  readonly observe: {
    readonly [K in keyof G | (W extends Spec ? 'state' : never)]: K extends 'state'
      ? (state: Awaited<S>, out: ObservationBuffer<NonNullable<W>>) => ObservationOf<NonNullable<W>>
      : (
          state: Awaited<S>,
          agent: number,
          out: ObservationBuffer<G[K & keyof G]['observation']>,
        ) => ObservationOf<G[K & keyof G]['observation']>;
  };
  /** Changes `state` in place. `actions.group[agent]` is one agent's action, lent until the result is there. */
  step(state: Awaited<S>, actions: { readonly [K in keyof G]: readonly ActionOf<G[K]['action']>[] }, rng: Rng): F;
}

/** The options, once they are checked. */
interface Rules extends SharedRules<object, unknown> {
  readonly observation: Spec;
  readonly action: Spec;
  readonly agents: AgentGroups;
  readonly state?: Spec;
  readonly present?: PresenceRules;
  readonly observe: Readonly<Record<string, Observer>>;
  step(state: object, actions: unknown, rng: Rng): Awaitable<AgentsFeedback>;
}

/** Writes each agent's reward into its group's array, and returns their mean. */
function shareOut(
  reward: AgentsFeedback['reward'],
  names: readonly string[],
  shares: readonly Float32Array[],
  roster?: Roster,
): number {
  const isShared = typeof reward === 'number';
  if (!isShared) {
    if (!isRecord(reward)) {
      const wanted = `a number or a record with the keys ${names.join(', ')}`;
      throw new ValueProblem([KEYS.reward], `is ${describeValue(reward)}; it must be ${wanted}`);
    }
    for (const name in reward) {
      if (!names.includes(name))
        throw new ValueProblem([KEYS.reward, name], `is none of the groups ${names.join(', ')}`);
    }
  }
  let sum = 0;
  let agents = 0;
  for (let group = 0; group < names.length; group++) {
    const given = isShared ? reward : reward[names[group]];
    const share = shares[group];
    const acted = roster?.acted[names[group]];
    if (typeof given !== 'number' && given?.length !== share.length) {
      const wanted = `a number, or a list of ${share.length} with one for each agent`;
      throw new ValueProblem([KEYS.reward, names[group]], `is ${describeValue(given)}; it must be ${wanted}`);
    }
    for (let agent = 0; agent < share.length; agent++) {
      const value = acted?.[agent] === 0 ? 0 : typeof given === 'number' ? given : given[agent];
      if (typeof value !== 'number' || !Number.isFinite(Math.fround(value))) {
        const text = `[${agent}] is ${describeValue(value)}; it must be a finite float32 number`;
        throw new ValueProblem([KEYS.reward, names[group]], text);
      }
      share[agent] = value;
      sum += value;
    }
    agents += share.length;
  }
  return sum / agents;
}

function instantiate(rules: Rules, rng: Rng): AsyncEnv {
  const agentReward = mapGroups(rules.agents, ({ count }) => new Float32Array(count));
  const names = Object.keys(agentReward);
  const shares = Object.values(agentReward);
  const splitters = Object.values(rules.agents).map(({ action, count }) => actionSplitter(action, count));
  const actions = mapGroups(rules.agents, (): unknown => undefined);
  const joint: { -readonly [K in keyof Feedback]: Feedback[K] } = {
    reward: NaN,
    terminated: false,
    truncated: false,
    info: undefined,
  };
  const roster = rules.present && new Roster(rules.agents, rules.present);
  let hasStepped = false;

  function conclude(feedback: AgentsFeedback): Feedback {
    if (!hasStepped || typeof feedback?.terminated !== 'boolean') checkFeedback(feedback, [KEYS.agentTruncated]);
    hasStepped = true;
    if (roster) roster.setTruncated(feedback.agentTruncated as StepResult['agentTruncated']);
    else if (feedback.agentTruncated !== undefined) {
      throw new ValueProblem([KEYS.agentTruncated], 'needs the option present, which says which agents are in play');
    }
    joint.reward = shareOut(feedback.reward, names, shares, roster);
    joint.terminated = feedback.terminated;
    joint.truncated = feedback.truncated;
    joint.info = feedback.info;
    return joint;
  }
  function step(state: object, action: unknown, rng: Rng): Awaitable<Feedback> {
    for (let i = 0; i < names.length; i++) actions[names[i]] = splitters[i]((action as Fields)[names[i]]);
    roster?.beforeStep(state);
    const feedback = rules.step(state, actions, rng);
    return isPromise(feedback) ? feedback.then(conclude) : conclude(feedback);
  }
  function reset(rng: Rng): object {
    roster?.setTruncated();
    return rules.reset(rng);
  }
  const ofAgents = { agentReward, ...(roster && { agentTruncated: roster.truncated }) };
  return new DefinedEnv({ ...rules, reset, observe: jointObserver(rules, roster), step }, rng, { ofAgents });
}

const isFunctions = (value: unknown): boolean =>
  isRecord(value) && Object.keys(value).length > 0 && Object.values(value).every((rule) => typeof rule === 'function');

const OPTIONS = {
  ...RULE_OPTIONS,
  agents: checkedLater(),
  state: schema.optional(schema.custom(isSpec, 'the spec of the global state')),
  present: schema.optional(
    schema.custom(
      isFunctions,
      'a record of functions by group, such as { team: (state, agent) => state.alive[agent] }',
    ),
  ),
  observe: checkedLater(),
};

/**
 * Defines an environment in which several agents act at once. Agents with the same specs form a group, whose
 * observations, actions and rewards are stacked under its name. With `present`, agents join and leave within
 * an episode.
 *
 * @example
 * export default defineAgentsEnv({
 *   agents: { walkers: { count: 2, observation: unbounded({ shape: [1] }), action: categorical(2) } },
 *   maxSteps: 20,
 *   reset: (rng) => ({ at: [rng.integer(10), rng.integer(10)] }),
 *   observe: { walkers: ({ at }, agent) => [(at[1 - agent] - at[agent]) / 10] },
 *   step({ at }, { walkers }) {
 *     walkers.forEach((action, agent) => (at[agent] += action === 1 ? 1 : -1));
 *     return { reward: -1, terminated: Math.abs(at[0] - at[1]) <= 1 };
 *   },
 * });
 */
export function defineAgentsEnv<
  G extends AgentGroups,
  S extends object,
  W extends Spec | undefined = undefined,
  Saved = unknown,
  F extends Awaitable<AgentsFeedback<G>> = AgentsFeedback<G>,
  P extends string = never,
>(
  options: DefineAgentsEnvOptions<G, W, S, Saved, F, P>,
): AgentsEnvDefinition<G, W, [Extract<S | F, Promise<unknown>>] extends [never] ? false : true, P>;
export function defineAgentsEnv(given: object): EnvDefinition {
  const where = 'defineAgentsEnv';
  const options = given as Rules;
  checkRules(where, OPTIONS, options);
  const { id, maxSteps, source, state, observe, present = {} } = options;
  const agents = mapGroups(checkGroups(where, options.agents), (group) => ({ ...group }));
  checkOptions(`${where}: present`, present, Object.keys(agents));
  const views = [...Object.keys(agents), ...(state ? [KEYS.state] : [])];
  const missing = views.find((name) => typeof observe?.[name] !== 'function');
  if (missing !== undefined) {
    throw new UsageError(`${where}: observe must be a record with a function for each of ${views.join(', ')}.`);
  }
  checkOptions(`${where}: observe`, observe, views);
  const specs = specsOfGroups(agents, state, Object.keys(present));
  const rules = { ...options, ...specs, agents };
  return { id, ...specs, agents, maxSteps, source, create: (rng) => instantiate(rules, rng) };
}

/**
 * What {@link defineAgentsEnv} returns.
 *
 * @typeParam Waits - Whether an instance may return promises.
 * @typeParam P - The groups whose agents join and leave.
 */
export interface AgentsEnvDefinition<
  G extends AgentGroups = AgentGroups,
  W extends Spec | undefined = undefined,
  Waits extends boolean = false,
  P extends string = never,
> extends EnvDefinition<
  AgentsObservation<G, W, P>,
  AgentsAction<G>,
  Waits extends true
    ? AsyncEnv<AgentsObservation<G, W, P>, AgentsAction<G>>
    : Env<AgentsObservation<G, W, P>, AgentsAction<G>>
> {
  readonly agents: G;
}
