import { option, parseOptions, schema, UsageError, type Spec } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import type { AgentGroups } from './agents/groups.js';
import { spread } from './agents/spread.js';
import { tag } from './agents/tag.js';
import { acrobot } from './classic/acrobot.js';
import { cartPole } from './classic/cart-pole.js';
import { mountainCar, mountainCarContinuous } from './classic/mountain-car.js';
import { pendulum, pendulumWithoutVelocity } from './classic/pendulum.js';
import type { Env, EnvDefinition } from './env.js';
import { ticTacToe } from './games/tic-tac-toe.js';
import { catchGame } from './games/catch.js';
import { connectFour } from './games/connect-four.js';
import { PLAYER_COUNT } from './games/define-game.js';
import type { PlayerCount } from './games/game-rules.js';
import { pig } from './games/pig.js';
import { bitFlip } from './goals/bit-flip.js';
import { pointReach } from './goals/point-reach.js';

const TASKS = {
  'CartPole-v1': { definition: cartPole, description: 'Balance a pole on a cart by pushing left or right' },
  'Pendulum-v1': { definition: pendulum, description: 'Swing a pendulum up and hold it there with a weak motor' },
  'PendulumNoVel-v1': {
    definition: pendulumWithoutVelocity,
    description: 'Swing the pendulum up without seeing its velocity, which takes memory',
  },
  'Acrobot-v1': { definition: acrobot, description: 'Swing a two-link arm above a line, driving only its elbow' },
  'MountainCar-v0': { definition: mountainCar, description: 'Rock a weak car out of a valley' },
  'MountainCarContinuous-v0': {
    definition: mountainCarContinuous,
    description: 'Rock a weak car out of a valley on as little fuel as possible',
  },
  'Catch-v0': { definition: catchGame, description: 'Catch a falling ball with a paddle, seeing only pixels' },
  'BitFlip-v0': { definition: bitFlip, description: 'Flip 20 bits until they equal a target, with no hint on the way' },
  'PointReach-v0': { definition: pointReach, description: 'Push a point onto a small target and keep it there' },
  'Tag-v0': { definition: tag, description: 'Two chasers corner a faster evader' },
  'Spread-v0': { definition: spread, description: 'Three agents share out three landmarks and cover them' },
  'TicTacToe-v0': { definition: ticTacToe, description: 'Noughts and crosses, learned by self-play' },
  'ConnectFour-v0': { definition: connectFour, description: 'Drop discs into columns to get four in a line' },
  'Pig-v0': {
    definition: pig(2),
    withPlayers: pig,
    description: 'Race to 100 with a die, and stop before you roll a 1',
  },
};

/** The id of a built-in environment. */
export type BuiltInEnvId = keyof typeof TASKS;

/** An entry of {@link BUILT_IN_ENVS}. */
export interface EnvListing {
  readonly id: BuiltInEnvId;
  /** The task, in one line. */
  readonly description: string;
  readonly observation: Spec;
  readonly action: Spec;
  /** Only for a multi-agent environment. */
  readonly agents?: AgentGroups;
  /** The default time limit. */
  readonly maxSteps: number;
  /** Only if it has any: the names of its options besides `maxSteps`. */
  readonly options?: readonly string[];
}

/** Every built-in environment. Listing them makes no instance. */
export const BUILT_IN_ENVS: readonly EnvListing[] = Object.entries(TASKS).map(([id, task]) => {
  const { observation, action, agents, maxSteps } = task.definition;
  return {
    id: id as BuiltInEnvId,
    description: task.description,
    observation,
    action,
    ...(agents && { agents }),
    maxSteps: maxSteps as number,
    ...('withPlayers' in task && { options: ['players'] }),
  };
});

/** Options of {@link builtInEnv}. */
export interface BuiltInEnvOptions {
  /** Replaces the task's own time limit. */
  readonly maxSteps?: number;
  /** Only for `Pig-v0`. Default 2. */
  readonly players?: PlayerCount;
}

const OPTIONS = { maxSteps: option(schema.orNull(schema.count), null), players: schema.optional(PLAYER_COUNT) };

/** The definition of a built-in environment, typed by its id. An unknown id is an error that names the nearest. */
export function builtInEnv<Id extends BuiltInEnvId>(
  id: Id,
  options?: BuiltInEnvOptions,
): (typeof TASKS)[Id]['definition'];
export function builtInEnv(id: string, options?: BuiltInEnvOptions): EnvDefinition<Spec, Spec, Env>;
export function builtInEnv(id: string, options: BuiltInEnvOptions = {}): EnvDefinition {
  const settings = parseOptions('builtInEnv', OPTIONS, options);
  if (!Object.hasOwn(TASKS, id)) throw new UsageError(unknownName('environment', String(id), Object.keys(TASKS)));
  const task = TASKS[id as BuiltInEnvId];
  const { players } = settings;
  let definition: EnvDefinition = task.definition;
  if (players !== undefined) {
    if (!('withPlayers' in task)) throw new UsageError(`builtInEnv: ${id} has no option players. Remove it.`);
    definition = task.withPlayers(players);
  }
  const maxSteps = settings.maxSteps ?? definition.maxSteps;
  const reopening = { id, maxSteps, ...(players && { players }) };
  return { ...definition, maxSteps, source: { module: import.meta.url, export: 'reopenBuiltIn', options: reopening } };
}

/** The `source` of a built-in environment. */
export function reopenBuiltIn({ id, ...options }: BuiltInEnvOptions & { id: string }): EnvDefinition {
  return builtInEnv(id, options);
}
