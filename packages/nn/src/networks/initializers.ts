import { option, parseOptions, schema, type Rng } from '@rl/tensor';

/** The shape of a dense layer, and its place. */
export interface LayerShape {
  readonly inputs: number;
  readonly outputs: number;
  readonly isLast: boolean;
}

/** Gives a dense layer's first weights: a row-major `[inputs, outputs]` kernel and an `[outputs]` bias. */
export type Initializer = (layer: LayerShape, rng: Rng) => { kernel: Float32Array; bias: Float32Array };

/** Kernel and bias uniform within ±1/√inputs, as PyTorch starts a linear layer. */
export function uniformFanIn(): Initializer {
  return ({ inputs, outputs }, rng) => {
    const limit = 1 / Math.sqrt(inputs);
    const draw = (length: number): Float32Array => Float32Array.from({ length }, () => rng.uniform(-limit, limit));
    return { kernel: draw(inputs * outputs), bias: draw(outputs) };
  };
}

/** A kernel uniform within ±√(6/inputs), and no bias: a relu layer then keeps the size of its input. He et al. 2015. */
export function heUniform(): Initializer {
  return ({ inputs, outputs }, rng) => {
    const limit = Math.sqrt(6 / inputs);
    const kernel = Float32Array.from({ length: inputs * outputs }, () => rng.uniform(-limit, limit));
    return { kernel, bias: new Float32Array(outputs) };
  };
}

/** The option that chooses a layer's initializer. */
export const initializerOption = option(schema.callback<Initializer>(), uniformFanIn());

const ORTHOGONAL_OPTIONS = { gain: option(schema.number(), Math.SQRT2), outputGain: option(schema.number(), 1) };

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/**
 * A kernel with orthogonal rows or columns, and no bias. Saxe et al. 2014.
 *
 * @param options.gain - Their length. Default √2.
 * @param options.outputGain - The same for the last layer. Default 1; 0.01 starts a policy close to uniform.
 */
export function orthogonal(options: { readonly gain?: number; readonly outputGain?: number } = {}): Initializer {
  const { gain, outputGain } = parseOptions('orthogonal', ORTHOGONAL_OPTIONS, options);
  return ({ inputs, outputs, isLast }, rng) => {
    // Gram-Schmidt on normal draws.
    const basis: Float64Array[] = [];
    while (basis.length < Math.min(inputs, outputs)) {
      const vector = Float64Array.from({ length: Math.max(inputs, outputs) }, () => rng.normal());
      for (const earlier of basis) {
        const overlap = dot(vector, earlier);
        for (let i = 0; i < vector.length; i++) vector[i] -= overlap * earlier[i];
      }
      const length = Math.sqrt(dot(vector, vector));
      basis.push(vector.map((x) => x / length));
    }
    const kernel = Float32Array.from({ length: inputs * outputs }, (_, i) => {
      const row = Math.floor(i / outputs);
      const column = i % outputs;
      return (isLast ? outputGain : gain) * (inputs <= outputs ? basis[row][column] : basis[column][row]);
    });
    return { kernel, bias: new Float32Array(outputs) };
  };
}
