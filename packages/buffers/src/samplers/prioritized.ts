import type { Schedule, State } from '@rl/tensor';
import { checkNumber, checkOptions, checkSchedule } from '@rl/tensor/internal';
import { PriorityTable } from './priority-table.js';
import type { Sampler } from './sampler.js';

/** Options of {@link prioritized}. */
export interface PrioritizedOptions {
  /** How much priority counts: 0 is uniform, and 1 is in proportion. Default 0.6. */
  readonly alpha?: number;
  /** How much of the bias the weights undo, from 0 to 1. A schedule counts the samples drawn. Default 0.4. */
  readonly beta?: number | Schedule;
  /** Added to every priority, so that an item with no error is still drawn sometimes. Default 1e-6. */
  readonly epsilon?: number;
}

/**
 * Draws each item with a probability in proportion to (priority + ε)^α, with replacement (Schaul et al. 2016). A new
 * item gets the highest priority so far, which starts at 1. Importance weights are scaled so that the highest among
 * all stored items is 1.
 */
export function prioritized(options: PrioritizedOptions = {}): Sampler {
  checkOptions('prioritized', options, ['alpha', 'beta', 'epsilon']);
  const { alpha = 0.6, beta = 0.4, epsilon = 1e-6 } = options;
  const settings = {
    alpha: checkNumber('prioritized', 'alpha', alpha, { min: 0, max: 10 }),
    beta: checkSchedule('prioritized', 'beta', beta, { min: 0, max: 1 }),
    epsilon: checkNumber('prioritized', 'epsilon', epsilon, { min: 0, max: 1e6 }),
  };
  return {
    name: 'prioritized',
    options: { ...settings } as State,
    attach(contents) {
      const table = new PriorityTable(contents, settings);
      return {
        priorities: table,
        written: (slot, count) => table.written(slot, count),
        draw(batchSize, rng) {
          const { slots, weights } = table.draw(batchSize, rng);
          return { slots, weights, batchShape: [batchSize] };
        },
        saveState: () => table.saveState(),
        restoreState: (state) => table.restoreState(state),
      };
    },
  };
}
