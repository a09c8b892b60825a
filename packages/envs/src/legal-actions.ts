import { isNdArray, KEYS, UsageError, type Fields, type NdArray, type Rng } from '@rl/tensor';
import { describeArray } from '@rl/tensor/internal';

/** The `actionMask` of some rows of observations, if they have one. */
export function maskIn(observation: unknown): NdArray | undefined {
  const mask = (observation as Partial<Fields> | undefined)?.[KEYS.actionMask];
  return mask !== undefined && isNdArray(mask) ? mask : undefined;
}

/** One of the `actions` that a row of a mask allows, each equally likely. */
export function drawLegal(mask: NdArray, row: number, actions: number, rng: Rng): number {
  const { data, dtype, shape } = mask;
  if (dtype !== 'bool' || shape.length !== 2 || shape[1] !== actions) {
    throw new UsageError(`The actionMask is ${describeArray(mask)}. Give it the spec binary({ shape: [${actions}] }).`);
  }
  const start = row * actions;
  let legal = 0;
  for (let i = 0; i < actions; i++) if (data[start + i]) legal++;
  if (legal === 0)
    throw new UsageError('The actionMask allows no action. Every state that is not terminal needs a legal one.');
  let choice = -1;
  for (let left = rng.integer(legal); left >= 0;) if (data[start + ++choice]) left--;
  return choice;
}
