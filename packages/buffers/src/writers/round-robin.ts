import { checkOptions } from '@rl/tensor/internal';
import { stateless } from '../stateless.js';
import type { Writer } from './writer.js';

/** Replaces the oldest item. An item's id is the number of items that were written before it. */
export function roundRobin(options: Record<string, never> = {}): Writer {
  checkOptions('roundRobin', options, []);
  return {
    name: 'roundRobin',
    attach(storage) {
      const { capacity } = storage;
      return {
        ...stateless('roundRobin'),
        place(rows) {
          for (let row = 0; row < rows.count;) {
            const slot = storage.written % capacity;
            const count = Math.min(rows.count - row, capacity - slot);
            rows.write(row, slot, count);
            row += count;
          }
        },
        idAt: (slot) => slot + capacity * Math.floor((storage.written - 1 - slot) / capacity),
      };
    },
  };
}
