import type { Puct } from '../core/puct.js';
import type { Method } from '../core/search.js';

/** How well a player may play, from the weakest up. */
export const LEVELS = ['beginner', 'easy', 'medium', 'hard', 'full'] as const;

/** One of {@link LEVELS}. */
export type Level = (typeof LEVELS)[number];

/** What a level does. */
export interface Strength {
  readonly method: Method;
  /** The simulations for a move, unless the options set them or the time. Below full strength, also the most. */
  readonly simulations: number;
  /** For a network that cannot search, and gives only its move: how often a random move is played instead. */
  readonly lapses: number;
}

/** PUCT, since it needs no number of simulations beforehand, and so can search against the clock. */
const FULL_STRENGTH: Strength & { readonly method: Puct } = {
  method: { kind: 'puct', exploration: 1.25, noise: 0, temperature: 0, leastSpread: 1 },
  simulations: 400,
  lapses: 0,
};

/**
 * A weaker player notices only a few moves, which it draws from the prior with a temperature, and looks a short way
 * into each. That is Gumbel search, whose noise is the temperature.
 */
const noticing = (considered: number, temperature: number): Method => ({
  kind: 'gumbel',
  considered,
  noise: temperature,
  valueScale: 0.1,
  leastSpread: 1e-8,
});

export const STRENGTHS: Readonly<Record<Level, Strength>> = {
  beginner: { method: noticing(1, 4), simulations: 1, lapses: 0.6 },
  easy: { method: noticing(2, 2.5), simulations: 2, lapses: 0.35 },
  medium: { method: noticing(3, 1.5), simulations: 8, lapses: 0.2 },
  hard: { method: noticing(4, 1), simulations: 32, lapses: 0.08 },
  full: FULL_STRENGTH,
};
