/** The packages that a game may import. As in `rl train`, it may also leave out the `@`. */
export const IMPORTABLE = ['@rl/envs', '@rl/tensor', '@rl/games', '@rl/search'] as const;

/** The most characters of a game's source. */
export const SOURCE_LIMIT = 200_000;
