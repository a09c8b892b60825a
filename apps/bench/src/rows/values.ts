import type * as tf from '@tensorflow/tfjs-core';
import { gae, td0, td1, tdLambda, type Discount, type Trajectories } from '@rl/objectives';
import { compile, type Argument } from '@rl/runtime';
import { ndarray, Rng, unbounded } from '@rl/tensor';
import { cycling, type TimedRow } from '../row.js';

const BATCHES = 4;
const lambda = 0.95;

type Steps = Trajectories & { readonly gamma?: tf.Tensor };

/** By TorchRL's names. Each gives what TorchRL's does. */
const ESTIMATORS = {
  generalized_advantage_estimate: (steps: Steps, gamma: Discount) => gae(steps, { gamma, lambda }),
  td0_return_estimate: (steps: Steps, gamma: Discount) => td0(steps, { gamma }).valueTarget,
  td1_return_estimate: (steps: Steps, gamma: Discount) => td1(steps, { gamma }).valueTarget,
  td_lambda_return_estimate: (steps: Steps, gamma: Discount) => tdLambda(steps, { gamma, lambda }).valueTarget,
};
type Estimator = keyof typeof ESTIMATORS;

function rowFor(name: string, estimator: Estimator, shape: number[], gamma: number, perStep = false): TimedRow {
  // TorchRL's loop takes no γ for each step, and TD(0) has only one form.
  const variants = estimator.startsWith('td0') ? ['loop'] : perStep ? ['vec'] : ['loop', 'vec'];
  return {
    name,
    group: 'value',
    note: "TorchRL's loop and vec_ forms are one function here, which is compared with the faster of the two.",
    rivals: variants.map((variant) => {
      const options = { function: `${variant === 'vec' ? 'vec_' : ''}${estimator}`, shape, gamma, per_step: perStep };
      return { peer: 'torchrl', variant, workload: 'estimator', options };
    }),
    prepare() {
      const rng = new Rng(0);
      const size = shape[0] * shape[1];
      const makeSteps = (): Argument<Steps> => {
        const [reward, value, nextValue] = Array.from({ length: 3 }, () => unbounded({ shape }).sample(rng));
        const done = ndarray(
          new Uint8Array(size).map(() => Number(rng.uniform() < 0.1)),
          { shape, dtype: 'bool' },
        );
        const discounts = perStep && { gamma: ndarray(new Float32Array(size).fill(gamma), { shape }) };
        return { reward, value, nextValue, done, terminated: done, ...discounts };
      };
      const estimate = compile((steps: Steps) => ESTIMATORS[estimator](steps, steps.gamma ?? gamma));
      let result: ReturnType<typeof estimate> | undefined;
      return { run: cycling(BATCHES, makeSteps, (steps) => (result = estimate(steps, result))), close: estimate.close };
    },
  };
}

const GAE = 'generalized_advantage_estimate';

const wide = (estimator: Estimator, id: string, prefixes = ['', 'vec_']): TimedRow[] =>
  prefixes.map((prefix) => rowFor(`test_values[${prefix}${estimator}-${id}]`, estimator, [300, 500, 1], 0.95));

const long = (prefix: string, perStep: boolean, rows: number): TimedRow =>
  rowFor(
    `test_gae_speed[${prefix}${GAE}-${perStep ? 'True' : 'False'}-${rows}-512]`,
    GAE,
    [rows, 512, 1],
    0.99,
    perStep,
  );

export const VALUE_ROWS: readonly TimedRow[] = [
  ...wide(GAE, 'True-True'),
  ...wide('td0_return_estimate', 'False-False', ['']),
  ...wide('td1_return_estimate', 'False-False'),
  ...wide('td_lambda_return_estimate', 'True-False'),
  long('', false, 1),
  ...[1, 32].flatMap((rows) => [true, false].map((perStep) => long('vec_', perStep, rows))),
];
