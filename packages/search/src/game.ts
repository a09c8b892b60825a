import type { EnvDefinition, GameRules } from '@rl/envs';
import { bufferFor, Referee } from '@rl/envs/internal';
import { schema, type Schema } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';

/** What `defineGame` returns. */
export type Game = Pick<EnvDefinition, 'rules'>;

export const GAME: Schema<Game> = schema.custom(
  (game) => isRecord(game) && isRecord(game.rules),
  'a game from defineGame()',
);

export function refereeFor<S extends object>(game: Game): Referee<S> {
  const rules = game.rules as GameRules<S>;
  return new Referee(rules, bufferFor(rules.observation));
}
