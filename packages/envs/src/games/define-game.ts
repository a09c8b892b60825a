import {
  binary,
  categorical,
  composite,
  schema,
  UsageError,
  type CategoricalSpec,
  type Rng,
  type Schema,
  type Spec,
} from '@rl/tensor';
import { checkRules, RULE_OPTIONS } from '../define-env.js';
import type { Env, EnvDefinition } from '../env.js';
import { SPEC } from '../option-schemas.js';
import type { DefineGameOptions, GameRules, PlayerCount } from './game-rules.js';
import { RANDOM_OPPONENT, type GameObservation, type Opponent } from './opponent.js';
import { SeatedGame } from './seated-game.js';

/** What {@link defineGame} returns. A game of one player has no `createAgainst`. */
export type GameDefinition<O extends Spec = Spec, N extends PlayerCount = 2> = OfGame<O> &
  Required<Pick<OfGame<O>, 1 extends N ? 'rules' : 'rules' | 'createAgainst'>>;
type OfGame<O extends Spec> = EnvDefinition<
  GameObservation<O>,
  CategoricalSpec,
  Env<GameObservation<O>, CategoricalSpec>
>;

/** The schema of a {@link PlayerCount}. */
export const PLAYER_COUNT = schema.number({ min: 1, max: 4, integer: true }) as Schema<PlayerCount>;

const OPTIONS = {
  ...RULE_OPTIONS,
  players: schema.optional(PLAYER_COUNT),
  observation: SPEC,
  moves: schema.count,
  observe: schema.callback(),
  isLegal: schema.optional(schema.callback()),
  score: schema.optional(schema.callback()),
  copy: schema.optional(schema.callback()),
  symmetries: schema.optional(schema.list(schema.callback(), '[(column) => 6 - column]')),
  describe: schema.optional(schema.callback()),
  moveNames: schema.optional(schema.list(schema.string, "['roll', 'hold']")),
};

/** A person types a name in either case, so each must be clear without it. */
function checkMoveNames(where: string, names: readonly string[], moves: number): void {
  if (names.length !== moves) {
    throw new UsageError(`${where}: moveNames has ${names.length} names, but moves is ${moves}. Give one for each.`);
  }
  const typed = new Set(['']);
  for (const name of names) {
    if (name !== name.trim() || typed.has(name.toLowerCase())) {
      const wanted = 'Names must differ in more than case, and must not be empty or have a space at an end.';
      throw new UsageError(`${where}: moveNames cannot have ${JSON.stringify(name)}. ${wanted}`);
    }
    typed.add(name.toLowerCase());
  }
}

/** The rules as own properties. Those of a class's instance are inherited, and its methods keep their `this`. */
function plainCopy(options: object): object {
  const inherited = Object.keys(OPTIONS)
    .filter((name) => name in options && !Object.hasOwn(options, name))
    .map((name) => {
      const rule: unknown = Reflect.get(options, name);
      return [name, typeof rule === 'function' ? rule.bind(options) : rule];
    });
  return { ...options, ...Object.fromEntries(inherited) };
}

/**
 * Defines a game in which one to four players take turns. The result is an environment for one agent, which moves to the
 * next seat after every game, and faces random players. `train` has it face its own past instead. With two players, it
 * earns 1 for a win and −1 for a loss, or with a `score` whatever it adds to its lead.
 *
 * @example
 * export default defineGame({
 *   observation: categorical(22),
 *   moves: 3,
 *   reset: (rng) => ({ sticks: 10 + rng.integer(12) }),
 *   observe: ({ sticks }) => sticks,
 *   isLegal: ({ sticks }, move) => move < sticks,
 *   step: (state, move) => ((state.sticks -= move + 1) === 0 ? 'win' : 'next'),
 * });
 */
export function defineGame<O extends Spec, S extends object, Saved = unknown, N extends PlayerCount = 2>(
  options: DefineGameOptions<O, S, Saved, N>,
): GameDefinition<O, N> {
  const where = 'defineGame';
  checkRules(where, OPTIONS, options);
  const { id, maxSteps, source, observation: view } = options;
  const action = categorical(options.moves);
  if (view.kind === 'composite' && 'actionMask' in view.entries) {
    throw new UsageError(`${where}: a game makes its actionMask from isLegal. Leave it out of the observation.`);
  }
  if (options.moveNames) checkMoveNames(where, options.moveNames, options.moves);
  const specs = { observation: composite({ view, actionMask: binary({ shape: [action.count] }) }), action };
  const rules = plainCopy(options) as GameRules;
  const createAgainst = (opponents: Opponent | readonly Opponent[], rng: Rng): Env =>
    new SeatedGame(rules, specs, rng, opponents);
  const create = (rng: Rng): Env => createAgainst(RANDOM_OPPONENT, rng);
  const opposed = options.players !== 1 && { createAgainst };
  return { id, ...specs, maxSteps, source, create, ...opposed, rules } as GameDefinition<O, N>;
}
