import {
  binary,
  categorical,
  composite,
  schema,
  UsageError,
  type CategoricalSpec,
  type Rng,
  type Spec,
} from '@rl/tensor';
import { checkRules, RULE_OPTIONS } from '../define-env.js';
import type { Env, EnvDefinition } from '../env.js';
import { SPEC } from '../option-schemas.js';
import type { DefineGameOptions, PlayerCount } from './game-rules.js';
import { RANDOM_OPPONENT, type GameObservation, type Opponent } from './opponent.js';
import { SeatedGame } from './seated-game.js';

/** What {@link defineGame} returns. */
export type GameDefinition<O extends Spec = Spec> = Required<Pick<OfGame<O>, 'createAgainst' | 'rules'>> & OfGame<O>;
type OfGame<O extends Spec> = EnvDefinition<
  GameObservation<O>,
  CategoricalSpec,
  Env<GameObservation<O>, CategoricalSpec>
>;

const OPTIONS = {
  ...RULE_OPTIONS,
  observation: SPEC,
  moves: schema.count,
  observe: schema.callback(),
  isLegal: schema.optional(schema.callback()),
  copy: schema.optional(schema.callback()),
};

/**
 * Defines a game in which two players take turns. The result is an environment for one agent, which changes seats after
 * every game, earns 1 for a win and −1 for a loss, and faces a random player. `train` has it face its own past instead.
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
): GameDefinition<O> {
  const where = 'defineGame';
  checkRules(where, OPTIONS, options);
  const { id, maxSteps, source, observation: view } = options;
  const action = categorical(options.moves);
  if (view.kind === 'composite' && 'actionMask' in view.entries) {
    throw new UsageError(`${where}: a game makes its actionMask from isLegal. Leave it out of the observation.`);
  }
  const specs = { observation: composite({ view, actionMask: binary({ shape: [action.count] }) }), action };
  const rules = { ...options } as DefineGameOptions<Spec, object>;
  const createAgainst = (opponent: Opponent, rng: Rng): Env => new SeatedGame(rules, specs, rng, opponent);
  const create = (rng: Rng): Env => createAgainst(RANDOM_OPPONENT, rng);
  return { id, ...specs, maxSteps, source, create, createAgainst, rules } as GameDefinition<O>;
}
