import { option, parseOptions, schema, type Schema } from '@rl/tensor';
import type { Gumbel } from './core/gumbel.js';
import type { Puct } from './core/puct.js';
import type { Method } from './core/search.js';

const { count, either, fraction, nonNegative, oneOf, positive, record } = schema;

const leastSpread = option(positive, 1e-8);
const PUCT = {
  exploration: option(positive, 1.25),
  noise: option(fraction, 0),
  temperature: option(nonNegative, 0),
  leastSpread,
};
const GUMBEL = {
  considered: option(count, 16),
  noise: option(nonNegative, 1),
  valueScale: option(positive, 0.1),
  leastSpread,
};

export const METHOD: Schema<Method> = either(
  record({ kind: oneOf(['puct']), ...PUCT }),
  record({ kind: oneOf(['gumbel']), ...GUMBEL }),
);

/** The search of AlphaZero and MuZero, whose improved policy is the share of the visits. It suits many simulations. */
export function puct(options: Partial<Omit<Puct, 'kind'>> = {}): Puct {
  return { kind: 'puct', ...parseOptions('puct', PUCT, options) };
}

/** Gumbel search with sequential halving (Danihelka et al. 2022), which improves a policy with few simulations. */
export function gumbel(options: Partial<Omit<Gumbel, 'kind'>> = {}): Gumbel {
  return { kind: 'gumbel', ...parseOptions('gumbel', GUMBEL, options) };
}
