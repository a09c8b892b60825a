import * as tf from '@tensorflow/tfjs-core';
import { adam, adamW, rmsprop, softUpdate, type Variables } from '@rl/nn';
import { compile, toArrays, toTensors } from '@rl/runtime';
import type { Case, Outputs } from './case.js';
import type { Named } from './compiled.js';

interface Options extends Record<
  'steps' | 'lr' | 'eps' | 'weightDecay' | 'beta1' | 'beta2' | 'alpha' | 'momentum' | 'tau',
  number
> {
  readonly optimizer: 'adam' | 'adamW' | 'rmsprop' | 'softUpdate';
  readonly maxGradNorm: number | null;
  readonly centered: boolean;
}

const mapValues = <From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> => Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

function stepper(variables: Variables, options: Options): (inputs: Named) => Named {
  if (options.optimizer === 'softUpdate') {
    const online = mapValues(variables, (variable) => tf.variable(variable));
    const target = softUpdate({ variables: online }, { variables }, { tau: options.tau });
    return (inputs) => {
      for (const key of Object.keys(online)) online[key].assign(inputs[key]);
      target.update();
      return {};
    };
  }
  const { lr, eps, weightDecay, maxGradNorm, beta1, beta2, alpha, momentum, centered } = options;
  const common = { learningRate: lr, epsilon: eps, weightDecay, maxGradientNorm: maxGradNorm ?? undefined };
  const optimizer =
    options.optimizer === 'rmsprop'
      ? rmsprop(variables, { ...common, alpha, momentum, centered })
      : { adam, adamW }[options.optimizer](variables, { ...common, beta1, beta2 });
  return (inputs) => ({
    gradNorm: optimizer.step(
      Object.fromEntries(Object.entries(variables).map(([key, { name }]) => [name, inputs[key]])),
    ),
  });
}

export function runOptimizer({ options, inputs, params }: Case<Options>): Outputs {
  const variables = mapValues(toTensors(params), (value) => tf.variable(value));
  const step = compile(stepper(variables, options));
  const outputs: Outputs = {};
  for (let k = 0; k < options.steps; k++) {
    const results = step(mapValues(params, (_, key) => inputs[`step${k}.${key}`]));
    for (const [key, array] of Object.entries({ ...results, ...toArrays(variables) }))
      outputs[`step${k}.${key}`] = array;
  }
  step.close();
  return outputs;
}
