/**
 * `embedded.ts` and all that it imports, as the body of a function that returns its one export. It is plain ASCII. The
 * build writes the value, by scripts/bundle-player.mjs.
 */
export declare const PLAYER_SOURCE: string;
