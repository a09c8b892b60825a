import { binary, categorical, composite } from '@rl/tensor';
import { savedAsNumbers } from '../classic/physics.js';
import { defineEnv } from '../define-env.js';
import { bitFlipDrawing } from '../drawings/goals.js';

const BITS = 20;

function isEqual(achieved: ArrayLike<number>, desired: ArrayLike<number>): boolean {
  for (let i = 0; i < BITS; i++) if (achieved[i] !== desired[i]) return false;
  return true;
}

/**
 * Each action flips one of 20 bits, and costs 1 unless they then equal the target. Random play gets there in about one
 * episode of 50,000, and the best play has a mean return of −9. Andrychowicz et al. 2017, section 3.1.
 */
export const bitFlip = defineEnv({
  id: 'BitFlip-v0',
  observation: composite({ bits: binary({ shape: [BITS] }), target: binary({ shape: [BITS] }) }),
  action: categorical(BITS),
  maxSteps: BITS,
  goal: {
    achieved: 'bits',
    desired: 'target',
    reward: (achieved, desired) => (isEqual(achieved, desired) ? 0 : -1),
    terminated: isEqual,
  },
  reset(rng) {
    const bits = rng.integer(2 ** BITS);
    return { bits, target: bits ^ (1 + rng.integer(2 ** BITS - 1)) };
  },
  observe({ bits, target }, out) {
    for (let i = 0; i < BITS; i++) {
      out.bits[i] = (bits >> i) & 1;
      out.target[i] = (target >> i) & 1;
    }
    return out;
  },
  step(state, action) {
    state.bits ^= 1 << action;
    const success = state.bits === state.target;
    return { reward: success ? 0 : -1, terminated: success, info: { success } };
  },
  drawing: bitFlipDrawing(BITS),
  ...savedAsNumbers('BitFlip-v0', ['bits', 'target']),
});
