import { UsageError, type Spec } from '@rl/tensor';
import { checkNumber } from '@rl/tensor/internal';
import { checkDefinition, copyOfDefinition, type AsyncEnv, type EnvDefinition } from './env.js';
import type { ModuleExport } from './module-export.js';
import { envFromSource } from './source.js';
import { withRecipe } from './transforms/recipe.js';

/** Training goes from difficulty 0 to 1 in this many rises. */
export const DIFFICULTY_RISES = 10;

/** Returns `difficulty` if it lies from 0 to 1, and the environment has one. */
export function checkDifficulty(
  where: string,
  { id, successReturn }: Pick<EnvDefinition, 'id' | 'successReturn'>,
  difficulty: number,
): number {
  if (successReturn !== undefined) return checkNumber(where, 'difficulty', difficulty, { min: 0, max: 1 });
  throw new UsageError(
    `${where}: ${id ?? 'the environment'} has no difficulty. Give defineEnv a parameter that goes from easy to hard, and successReturn.`,
  );
}

/** Sets the difficulty of an instance's later episodes. */
export function setNextDifficulty({ difficulty }: Pick<AsyncEnv, 'difficulty'>, next: number): void {
  if (difficulty === undefined) {
    throw new UsageError(
      'The definition has a successReturn, but its instance has no difficulty. A wrapper must pass it on: difficulty: inner.difficulty.',
    );
  }
  difficulty.next = next;
}

/**
 * The same environment, whose instances start at a difficulty from 0 (easy) to 1 (hard). Without this they are at 1.
 *
 * @example
 * await evaluate({ env: atDifficulty(game, 0.5), policy, episodes: 100, rng });
 */
export function atDifficulty<O extends Spec, A extends Spec, Instance extends AsyncEnv<O, A>>(
  definition: EnvDefinition<O, A, Instance>,
  difficulty: number,
): EnvDefinition<O, A, Instance> {
  checkDefinition('atDifficulty', definition);
  checkDifficulty('atDifficulty', definition, difficulty);
  const { source } = definition;
  const create: typeof definition.create = (rng) => {
    const env = definition.create(rng);
    setNextDifficulty(env, difficulty);
    return env;
  };
  return {
    ...(copyOfDefinition(definition) as EnvDefinition<O, A, Instance>),
    source: source && { module: import.meta.url, export: 'reopenAtDifficulty', options: { source, difficulty } },
    create: withRecipe(create, definition, []),
  };
}

/** The `source` of an environment at a difficulty. */
export async function reopenAtDifficulty(options: {
  source: ModuleExport;
  difficulty: number;
}): Promise<EnvDefinition> {
  return atDifficulty(await envFromSource(options.source), options.difficulty);
}
