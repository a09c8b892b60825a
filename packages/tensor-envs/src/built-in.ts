import { MAX_STEPS, type TensorTwinId } from '@rl/envs/internal';
import { parseOptions, UsageError } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import { acrobot } from './classic/acrobot.js';
import { cartPole } from './classic/cart-pole.js';
import { mountainCar, mountainCarContinuous } from './classic/mountain-car.js';
import { pendulum } from './classic/pendulum.js';
import type { TensorEnv } from './tensor-env.js';

const TWINS = {
  'TensorCartPole-v1': cartPole,
  'TensorPendulum-v1': pendulum,
  'TensorAcrobot-v1': acrobot,
  'TensorMountainCar-v0': mountainCar,
  'TensorMountainCarContinuous-v0': mountainCarContinuous,
} satisfies Record<TensorTwinId, unknown>;

/** The id of a built-in tensor environment. */
export type BuiltInTensorEnvId = keyof typeof TWINS;

/** Options of {@link builtInTensorEnv}. */
export interface BuiltInTensorEnvOptions {
  /** Replaces the task's own time limit. */
  readonly maxSteps?: number;
}

/** A classic-control task as a tensor environment, typed by its id. An unknown id is an error that names the nearest. */
export function builtInTensorEnv<Id extends BuiltInTensorEnvId>(
  id: Id,
  options?: BuiltInTensorEnvOptions,
): (typeof TWINS)[Id];
export function builtInTensorEnv(id: string, options?: BuiltInTensorEnvOptions): TensorEnv;
export function builtInTensorEnv(id: string, options: BuiltInTensorEnvOptions = {}): TensorEnv {
  const settings = parseOptions('builtInTensorEnv', { maxSteps: MAX_STEPS }, options);
  if (!Object.hasOwn(TWINS, id))
    throw new UsageError(unknownName('tensor environment', String(id), Object.keys(TWINS)));
  const definition = TWINS[id as BuiltInTensorEnvId] as TensorEnv;
  const { maxSteps = definition.maxSteps } = settings;
  const source = { module: import.meta.url, export: 'reopenBuiltInTensorEnv', options: { id, maxSteps } };
  return { ...definition, maxSteps, source };
}

/** The `source` of a built-in tensor environment. A Web Worker finds it if this package is passed to `serveWorker`. */
export function reopenBuiltInTensorEnv({ id, ...options }: BuiltInTensorEnvOptions & { id: string }): TensorEnv {
  return builtInTensorEnv(id, options);
}
