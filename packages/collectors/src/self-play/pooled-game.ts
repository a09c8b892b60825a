import type { EnvDefinition } from '@rl/envs';
import { copyOfDefinition } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { PastSelf } from './past-self.js';
import type { PolicyPool } from './policy-pool.js';

/** A game whose opponents come from a pool. A collector gives each of its workers a pool that follows this one. */
interface PooledGame extends EnvDefinition {
  readonly pastPolicies: PolicyPool;
}

/** The game with opponents from the pool. Its `source` stays that of the game. */
export function againstPool(game: EnvDefinition, pool: PolicyPool): PooledGame {
  const { createAgainst } = copyOfDefinition(game);
  if (!createAgainst) {
    throw new UsageError(
      `The source of ${game.id ?? 'the game'} gives an environment that is no game. Let it name what defineGame() made.`,
    );
  }
  const otherSeats = (game.rules?.players ?? 2) - 1;
  const pastSelf = (): PastSelf => new PastSelf(pool);
  return {
    ...copyOfDefinition(game),
    source: game.source,
    pastPolicies: pool,
    create: (rng) => createAgainst(otherSeats === 1 ? pastSelf() : Array.from({ length: otherSeats }, pastSelf), rng),
  };
}

/** The pool of a definition that {@link againstPool} made. */
export function pastPoliciesIn(env: EnvDefinition): PolicyPool | undefined {
  return (env as Partial<PooledGame>).pastPolicies;
}
