import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { mlp } from '@rl/nn';
import { toArrays, toTensors } from '@rl/runtime';
import { assertAllClose, ndarray, Rng, zeros } from '@rl/tensor';
import { joinPieces, safetensorsPieces } from '@rl/tensor/internal';
import { readTorchMlp } from './index.js';

const recorded = (name) => readFileSync(new URL(`testing/${name}`, import.meta.url));
const TORCH = JSON.parse(recorded('torch.json').toString());
const fileOf = (shapes) => {
  const arrays = new Map(Object.entries(shapes).map(([key, shape]) => [key, zeros(shape)]));
  return joinPieces(safetensorsPieces({ arrays, metadata: {} }));
};

test.each([
  ['deep', 'tanh', [5, 5, 5, 5, 5], {}],
  ['actor-critic', 'relu', [6, 4], { layers: ['body.0', 'body.2', 'action_head'] }],
])('an mlp with the weights of %s gives what PyTorch gave', (name, activation, hidden, options) => {
  const { sizes, state } = readTorchMlp(recorded(`${name}.safetensors`), options);
  expect(sizes).toEqual({ inputs: 3, hidden, outputs: 2 });
  using network = mlp({ ...sizes, activation, rng: new Rng(0) });
  network.restoreState(state);
  const output = toArrays(network.apply(toTensors(ndarray(TORCH[name].input, { shape: [4, 3] }))));
  assertAllClose(output, ndarray(TORCH[name].output, { shape: [4, 2] }), { atol: 1e-6, rtol: 1e-6 });
});

test('half precision keeps its smallest values, its signs and its infinities', () => {
  const read = (dtype, bits) => {
    const header = JSON.stringify({ weight: { dtype, shape: [1, bits.length], data_offsets: [0, 2 * bits.length] } });
    const parts = [BigUint64Array.of(BigInt(header.length)), new TextEncoder().encode(header), Uint16Array.from(bits)];
    const file = joinPieces(parts.map(({ buffer }) => new Uint8Array(buffer)));
    return [...readTorchMlp(file.buffer).state['0.kernel'].data];
  };
  expect(read('F16', [0x0001, 0x8000, 0xc100, 0x7bff, 0xfc00, 0x7e00])).toEqual([
    2 ** -24,
    -0,
    -2.5,
    65504,
    -Infinity,
    NaN,
  ]);
  expect(read('BF16', [0x0001, 0xc020, 0x7f80])).toEqual([2 ** -133, -2.5, Infinity]);
});

test.each([
  ['"norm.bias" belongs to no linear layer', recorded('actor-critic.safetensors'), {}],
  [
    'Unknown linear layer "body.1". Did you mean "body.0"?',
    recorded('actor-critic.safetensors'),
    { layers: ['body.1'] },
  ],
  ['layers is a list of names, from: 0, 2, 4, 6, 8, 10.', recorded('deep.safetensors'), { layers: [] }],
  ['"b" takes 3 inputs, but "a" before it gives 2', fileOf({ 'a.weight': [2, 4], 'b.weight': [4, 3] }), {}],
  ['"a" has 2 outputs, but its bias is float32 [4]', fileOf({ 'a.weight': [2, 4], 'a.bias': [4] }), {}],
  ['has no linear layer', fileOf({ 'conv.weight': [2, 1, 3, 3] }), {}],
  ['is damaged or is not a safetensors file', recorded('deep.safetensors').subarray(0, -1), {}],
  ["give the file's bytes", 'actor.safetensors', {}],
  ['Unknown option "layer"', recorded('deep.safetensors'), { layer: [] }],
])('refuses with: %s', (message, bytes, options) => {
  expect(() => readTorchMlp(bytes, options)).toThrow(message);
});
