import type { Game, RunSettings, SealedPolicy } from './types.js';

/** Work that the worker answers once. All the requests to one worker have the same game. */
export type Request =
  | { readonly kind: 'check'; readonly game: Game }
  | { readonly kind: 'episode'; readonly game: Game; readonly policy?: SealedPolicy; readonly seed: number }
  | { readonly kind: 'train'; readonly game: Game; readonly settings: RunSettings }
  | { readonly kind: 'export'; readonly policy: SealedPolicy };

/** From the page to the worker. */
export type Command = (Request & { readonly id: number }) | { readonly kind: 'pause' } | { readonly kind: 'resume' };
