import { expect, test } from '@jest/globals';
import { composite, ndarray, unbounded } from '@rl/tensor';
import { describeIf } from '../../../../testing/runtimes.js';
import { exportOnnx } from '../index.js';
import { columnsOf, HAS_READERS, NO_READERS, readOutside } from '../testing/outside-readers.js';
import { dense, masked, policyOf, summing, twoGroups } from '../testing/policies.js';
import { edgeCase, mismatches, randomCase } from '../testing/random-policy.js';

const run = (policy, rows, options?) => readOutside([{ format: 'onnx', file: exportOnnx(policy, options), rows }])[0];
const flags = (...values) => ndarray([values], { dtype: 'bool' });
const numbers = ({ data }) => [...data];

/** For each case, where the model's batch differs from the compiled program's rows. */
function differences(cases, floor?) {
  const requests = cases.map(({ policy, observations }) => {
    return { format: 'onnx', file: exportOnnx(policy), rows: observations.map((observation) => ({ observation })) };
  });
  return readOutside(requests).flatMap(({ outputs }, i) =>
    Object.entries(columnsOf(cases[i].actions.map((action) => ({ action })))).flatMap(([name, expected]) => {
      expect(outputs[name]).toMatchObject({ shape: expected.shape, dtype: expected.dtype });
      return mismatches(outputs[name].data, expected, floor).map((text) => `case ${i}: ${name}${text}`);
    }),
  );
}

describeIf(HAS_READERS, NO_READERS, "after ONNX's checker, in onnxruntime", () => {
  test('random graphs give for a batch what their compiled programs give for each row', () => {
    expect(differences(Array.from({ length: 100 }, (_, seed) => randomCase(seed)))).toEqual([]);
  });

  test('each element-wise op agrees at zeros, halves, overflow and the ends of int32', () => {
    expect(differences([edgeCase()], 1e-30)).toEqual([]);
  });

  test('an MLP is a plain chain of products, with a free batch axis', () => {
    const policy = policyOf(unbounded({ shape: [3] }), (b, { observation }, weight) => {
      const hidden = b.apply('add', dense(b, observation, weight([3, 8])), weight([8]));
      return { action: dense(b, b.apply('maximum', hidden, b.fill(0, [], 'float32')), weight([8, 2])) };
    });
    const { inputs, ops } = run(policy, [{ observation: ndarray([[1, 2, 3]]) }]);
    expect(inputs).toEqual({ observation: ['batch', 3] });
    expect(ops).toEqual(['MatMul', 'Add', 'Relu', 'MatMul', 'Identity']);
  });

  test('a mask is obeyed, and a row with no legal action is not valid', () => {
    const masks = [flags(1, 0, 1), flags(0, 0, 0), flags(0, 1, 1)];
    const rows = masks.map((actionMask) => ({ observation: { scores: ndarray([[5, 9, 2]]), actionMask } }));
    const { action, valid } = run(masked(), rows).outputs;
    expect([action.data[0], action.data[2]]).toEqual([0, 1]);
    expect(numbers(valid)).toEqual([1, 0, 1]);
  });

  test('memory is fed back, and isFirst clears it', () => {
    const rows = [1, 2, 4, 8].map((x, t) => ({ observation: ndarray([[x]]), isFirst: flags(t % 3 === 0) }));
    const { action, nextRecurrentState } = run(summing(), rows).outputs;
    expect(numbers(action)).toEqual([101, 3, 7, 108]);
    expect(numbers(nextRecurrentState)).toEqual([1, 3, 7, 8]);
  });

  test('one group has only its own inputs, memory and outputs', () => {
    const row = { observation: { blue: ndarray([[1, 2, 3]]) }, isFirst: flags(0) };
    const { inputs, outputs } = run(twoGroups(), [row, row], { group: 'blue' });
    expect(inputs).toEqual({ 'observation.blue': ['batch', 3], recurrentState: ['batch', 3] });
    expect(Object.keys(outputs)).toEqual(['action.blue', 'nextRecurrentState', 'valid']);
    expect(numbers(outputs['action.blue'])).toEqual([1, 2, 3, 2, 4, 6]);
  });

  test('keys that collide when joined stay apart, and a weight may have any name', () => {
    const spec = composite({ 'a.b': unbounded(), a: composite({ b: unbounded() }) });
    const policy = policyOf(spec, (b, { observation }, weight) => {
      const zero = b.apply(
        'multiply',
        b.apply('add', weight([1], 'action'), weight([1], '')),
        b.fill(0, [], 'float32'),
      );
      return { action: b.apply('add', b.apply('subtract', observation['a.b'], observation.a.b), zero) };
    });
    const { inputs, outputs } = run(policy, [{ observation: { 'a.b': ndarray([5]), a: { b: ndarray([3]) } } }]);
    expect(Object.keys(inputs)).toEqual(['observation."a.b"', 'observation.a.b']);
    expect(numbers(outputs.action)).toEqual([2]);
  });
});

test('a convolution whose filter depends on the observation is refused by name', () => {
  const policy = policyOf(unbounded({ shape: [2, 2, 1] }), (b, { observation }) => ({
    action: b.convolve(observation, b.reshape(observation, [2, 2, 1, 1]), [1, 1], [1, 1]),
  }));
  expect(() => exportOnnx(policy)).toThrow('exportOnnx: the op "convolve" cannot be written as ONNX');
});
