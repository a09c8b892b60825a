import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { toArrays, toTensors } from '@rl/runtime';
import type { DType, Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/** Variables under names that describe their place, such as `0.kernel`. Saved state uses these names. */
export type Variables = Readonly<Record<string, tf.Variable>>;

/** Something whose whole state is in variables: a network, an optimizer, a temperature. */
export interface Module extends Stateful, Disposable {
  /** All of them, trainable or not. */
  readonly variables: Variables;
  /** Disposes the variables. It may be called twice. */
  close(): void;
}

/** Variables, and things that have some, by name. */
export type Parts = Readonly<Record<string, tf.Variable | { readonly variables: Variables } | LayersModel>>;

/** The variables of some parts as `part.name`. One that is shared counts once, under its first name. */
export function variablesOf(parts: Parts): Variables {
  const names = new Map<tf.Variable, string>();
  for (const [prefix, part] of Object.entries(parts)) {
    const entries: [string, tf.Variable][] =
      part instanceof tf.Variable
        ? [[prefix, part]]
        : Object.entries(isLayersModel(part) ? weightsOf(part) : part.variables).map(([name, v]) => [
            `${prefix}.${name}`,
            v,
          ]);
    for (const [name, variable] of entries) if (!names.has(variable)) names.set(variable, name);
  }
  return Object.fromEntries([...names].map(([variable, name]) => [name, variable]));
}

export function isLayersModel(value: object): value is LayersModel {
  return 'weights' in value && 'layers' in value;
}

/** A model's own weight names carry a process-wide counter, so they are named by position instead. */
export function weightsOf(model: LayersModel): Variables {
  const named = model.weights.map((weight, i) => [`${i}.${weight.originalName.split('/').at(-1)}`, weight.read()]);
  return Object.fromEntries(named) as Variables;
}

/** A new variable, with nothing left over from making its first value. */
export function variableFrom(make: () => tf.Tensor, trainable: boolean): tf.Variable {
  return tf.tidy(() => tf.variable(make(), trainable));
}

/** A counter of steps. */
export function counter(): tf.Variable {
  return variableFrom(() => tf.scalar(0, 'int32'), false);
}

/** Adds to a counter and returns its new value. It stops at the largest int32 rather than wrap. */
export function advance(count: tf.Variable, by = 1): tf.Tensor {
  const next = tf.add(tf.minimum(count, tf.scalar(2 ** 31 - 1 - by, 'int32')), tf.scalar(by, 'int32'));
  count.assign(next);
  return next;
}

/** Saving, strict restoring and closing for some variables. */
export function moduleOf(owner: string, variables: Variables): Module {
  const close = (): void => Object.values(variables).forEach((variable) => variable.isDisposed || variable.dispose());
  return {
    variables,
    saveState: () => toArrays(variables),
    restoreState(state) {
      const saved = new StateReader(owner, state, Object.keys(variables));
      const values = Object.entries(variables).map(([name, { dtype, shape }]) =>
        saved.array(name, dtype as DType, shape),
      );
      tf.tidy(() => Object.values(variables).forEach((variable, i) => variable.assign(toTensors(values[i]))));
    },
    close,
    [Symbol.dispose]: close,
  };
}
