import { UsageError } from '@rl/tensor';
import type { Rng, Spec, Stateful } from '@rl/tensor';
import { checkCount, isRecord, isSpec } from '@rl/tensor/internal';
import { checkGroupedSpecs, type AgentGroups } from './agents/groups.js';
import type { Awaitable } from './awaitable.js';
import type { Drawing } from './drawing.js';
import type { GameRules } from './games/game-rules.js';
import type { Opponent } from './games/opponent.js';
import type { Goal } from './goals/goal.js';
import type { Info } from './info.js';
import type { ModuleExport } from './module-export.js';
import type { EasyToHard } from './parameters.js';
import type { ActionOf, Feedback, ObservationOf } from './step-values.js';

/** What one step of an {@link Env} gives. */
export interface StepResult<O extends Spec = Spec> extends Feedback {
  readonly observation: ObservationOf<O>;
  /** For a step that stands for several, as under `frameSkip`: the sums over them. `info` then has the last values. */
  readonly infoSums?: Info;
  /**
   * At the end of a game that several players play for points: 1 if the agent has the highest score alone, 0 if it
   * shares it, and otherwise −1. In a game without a score, the sign of the last reward says the same.
   */
  readonly standing?: number;
  /** With `agents`: for each group, a reward for each of its agents. `reward` is then the mean of them all. */
  readonly agentReward?: { readonly [group: string]: ArrayLike<number> };
  /**
   * For any of the groups in `observation.agentPresent`: which of its agents leave in this step because they are cut
   * off. Any other agent that leaves has terminated.
   */
  readonly agentTruncated?: { readonly [group: string]: ArrayLike<boolean | number> };
}

/** How hard an instance is, from 0 (easy) to 1 (hard). It is part of the saved state. */
export interface Difficulty {
  /** That of the present episode. */
  readonly current: number;
  /** That of later episodes. It starts at 1. */
  next: number;
}

/**
 * One running environment. It never resets itself and knows no time limit: `batchEnv` does both. Whatever it returns
 * is valid until its next call, so it may reuse the memory. Its saved state includes its generator's. One that talks to
 * a server or a page returns promises, and gets no other call but `close` until they settle.
 */
export interface AsyncEnv<O extends Spec = Spec, A extends Spec = Spec> extends Stateful {
  /** Its picture, if it has one. */
  readonly drawing?: Drawing;
  /** Only if its definition has a `successReturn`. A wrapper passes on the same object. */
  readonly difficulty?: Difficulty;
  /**
   * What a script that plays may read, but not change: the rules' own state, and in a game the agent's seat. A wrapper
   * passes it on.
   */
  peek?(): { readonly state?: object; readonly player?: number };
  /** Starts an episode and returns its first observation. */
  reset(): Awaitable<ObservationOf<O>>;
  /** Applies an action. The action's arrays are lent until the result is there. */
  step(action: ActionOf<A>): Awaitable<StepResult<O>>;
  /** Releases whatever the instance holds. */
  close(): Awaitable<void>;
}

/** An {@link AsyncEnv} that never returns a promise. */
export interface Env<O extends Spec = Spec, A extends Spec = Spec> extends AsyncEnv<O, A> {
  reset(): ObservationOf<O>;
  step(action: ActionOf<A>): StepResult<O>;
  close(): void;
}

/**
 * A kind of environment: its specs, which are known without an instance, and a way to make instances.
 *
 * @typeParam Instance - `Env<O, A>` where it is known that no method returns a promise.
 */
export interface EnvDefinition<O extends Spec = Spec, A extends Spec = Spec, Instance = AsyncEnv<O, A>> {
  /** A name for messages and listings. */
  readonly id?: string;
  /** The id of another environment with the same task, whose presets this one takes. */
  readonly twinOf?: string;
  readonly observation: O;
  readonly action: A;
  /**
   * If several agents act at once: their groups, with the specs of one agent. `observation` and `action` then hold
   * `stacked(spec, count)` under each group's name, and `observation` may also hold a global `state`.
   * Where agents join and leave, it has `agentPresent`, with `binary({ shape: [count, 1] })` for each such group.
   */
  readonly agents?: AgentGroups;
  /** An episode is truncated on this step. Without it, only the environment ends episodes. */
  readonly maxSteps?: number;
  /** Only if its instances have a `difficulty`: the return from which an episode counts as a success. */
  readonly successReturn?: number | EasyToHard;
  /** Only if the observation holds a goal. A wrapper that changes the goals or their rewards needs its own, or none. */
  readonly goal?: Goal;
  /** Where a worker finds this definition. One that wraps another needs its own, or none. */
  readonly source?: ModuleExport;
  /** Makes an instance that shares nothing with any other, and draws all its randomness from `rng`. */
  create(rng: Rng): Instance;
  /**
   * Only for a game of several players: `create`, with other opponents than random ones. A wrapper must wrap both.
   *
   * @param opponents - One for all the other seats, or a list with one for each, in turn order after the agent.
   */
  createAgainst?(opponents: Opponent<O> | readonly Opponent<O>[], rng: Rng): Instance;
  /** Only for a game: what `defineGame` was given. Search plays by these. */
  readonly rules?: GameRules;
}

/** Whether a value is an environment definition, also one made by another copy of this package. */
export function isEnvDefinition(value: unknown): value is EnvDefinition {
  return isRecord(value) && isSpec(value.observation) && isSpec(value.action) && typeof value.create === 'function';
}

/** Throws unless `value` is a definition with a valid time limit and groups. */
export function checkDefinition(where: string, value: unknown): void {
  if (!isEnvDefinition(value)) {
    const fix = typeof value === 'string' ? `builtInEnv(${JSON.stringify(value)})` : 'defineEnv() or builtInEnv()';
    throw new UsageError(`${where}: expected an environment definition; make one with ${fix}.`);
  }
  if (value.maxSteps !== undefined) checkCount(where, 'maxSteps', value.maxSteps);
  checkGroupedSpecs(where, value);
}

/** The rules of a game. One of several players whose `createAgainst` has been unset is an ordinary task, and has none. */
export function gameRules({
  rules,
  createAgainst,
}: Pick<EnvDefinition, 'rules' | 'createAgainst'>): GameRules | undefined {
  return createAgainst || rules?.players === 1 ? rules : undefined;
}

/** All of a definition but its `source`, for one that wraps it. A spread would miss the members of a class. */
export function copyOfDefinition<O extends Spec, A extends Spec>(definition: EnvDefinition<O, A>): EnvDefinition<O, A> {
  const { id, twinOf, observation, action, agents, maxSteps, successReturn, goal } = definition;
  // What `create` carries, such as tensor rules, holds until a wrapper replaces it.
  const create = Object.assign(definition.create.bind(definition), definition.create);
  const createAgainst = definition.createAgainst?.bind(definition);
  const rules = gameRules(definition);
  return {
    id,
    ...(twinOf !== undefined && { twinOf }),
    observation,
    action,
    ...(agents && { agents }),
    maxSteps,
    ...(successReturn !== undefined && { successReturn }),
    ...(goal && { goal }),
    create,
    ...(createAgainst && { createAgainst }),
    ...(rules && { rules }),
  };
}
