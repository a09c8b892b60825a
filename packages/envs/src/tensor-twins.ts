import { BUILT_IN_ENVS, type EnvListing } from './built-in.js';

const ORIGINALS = ['CartPole-v1', 'Pendulum-v1', 'Acrobot-v1', 'MountainCar-v0', 'MountainCarContinuous-v0'] as const;

/** The id of a twin in `@rl/tensor-envs`. */
export type TensorTwinId = `Tensor${(typeof ORIGINALS)[number]}`;

/** The built-in tensor environments. They are listed here so that naming them loads no TensorFlow.js. */
export const TENSOR_TWINS: readonly (Omit<EnvListing, 'id'> & { readonly id: TensorTwinId })[] = ORIGINALS.map(
  (id) => ({
    ...BUILT_IN_ENVS.find((env) => env.id === id)!,
    id: `Tensor${id}`,
    description: `${id} in tensor ops, which compile together with the policy`,
  }),
);
