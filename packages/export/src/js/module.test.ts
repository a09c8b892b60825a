import { expect, test } from '@jest/globals';
import { ELEMENTWISE } from '@rl/compiler/internal';
import { binary, bounded, categorical, composite, multiCategorical, ndarray, unbounded } from '@rl/tensor';
import { exportJs } from '../index.js';
import { dense, evaluateModule, masked, NO_LEGAL_ACTION, policyOf, summing } from '../testing/policies.js';
import { edgeCase, mismatches, randomCase } from '../testing/random-policy.js';
import { typeErrors } from '../testing/type-errors.js';

const load = (policy) => evaluateModule(exportJs(policy).module);
const echo = (spec) => policyOf(spec, (_, { observation }) => ({ action: observation, spec }));

function differences({ policy, observations, actions }, floor?) {
  const { act } = load(policy)();
  return observations.flatMap((observation, row) =>
    Object.entries(act(observation)).flatMap(([key, got]) =>
      mismatches(got, actions[row][key], floor).map((text) => `${key}${text}`),
    ),
  );
}

test('random graphs give what their compiled programs give', () => {
  const ops = new Set();
  for (let seed = 0; seed < 100; seed++) {
    const example = randomCase(seed);
    example.policy.program.graph.nodes.forEach(({ op }) => ops.add(op));
    expect({ seed, wrong: differences(example) }).toEqual({ seed, wrong: [] });
  }
  expect(Object.keys(ELEMENTWISE).filter((op) => !ops.has(op))).toEqual(['uniform', 'normal']);
});

test('each element-wise op agrees at zeros, halves, overflow and the ends of int32', () => {
  expect(differences(edgeCase(), 1e-30)).toEqual([]);
});

test('the module of a 64×64 policy is under 60 KB', () => {
  const policy = policyOf(unbounded({ shape: [17] }), (b, { observation }, weight) => {
    const layer = (x, n) => b.apply('add', dense(b, x, weight([b.nodes[x].shape[1], n])), weight([n]));
    return { action: [64, 64, 6].reduce((x, n) => b.apply('tanh', layer(x, n)), observation) };
  });
  expect(Buffer.byteLength(exportJs(policy).module)).toBeLessThan(60_000);
});

test('a mask is obeyed, and one with no legal action is an error', () => {
  const { act } = load(masked())();
  expect(act({ scores: [5, 9, 2], actionMask: [true, false, true] })).toBe(0);
  expect(() => act({ scores: [5, 9, 2], actionMask: [0, 0, 0] })).toThrow(NO_LEGAL_ACTION);
  expect(act({ scores: [5, 9, 2], actionMask: Uint8Array.of(1, 1, 0) })).toBe(1);
});

test('each policy has its own memory, which reset clears and a refused step leaves alone', () => {
  const createPolicy = load(summing());
  const [one, other] = [createPolicy(), createPolicy()];
  expect([one.act(1), other.act(10), one.act(2), other.act(20)].map(([x]) => x)).toEqual([101, 110, 3, 30]);
  expect(() => one.act(60)).toThrow('Too much.');
  expect(() => one.act([1, 2])).toThrow('needs 1 value,');
  expect(one.act(4)[0]).toBe(7);
  one.reset();
  expect([one.act(5)[0], other.act(5)[0]]).toEqual([105, 35]);
});

test('an observation may be nested, flat, typed or an NdArray, and the action belongs to the caller', () => {
  const { act } = load(echo(unbounded({ shape: [2, 2] })))();
  const forms = [
    [
      [1, 2],
      [3, 4],
    ],
    [1, 2, 3, 4],
    Float64Array.of(1, 2, 3, 4),
    [Uint8Array.of(1, 2), [3, 4]],
    ndarray([1, 2, 3, 4]),
  ];
  const actions = forms.map(act);
  act([0, 0, 0, 0]);
  for (const action of actions) expect(action).toEqual(Float32Array.of(1, 2, 3, 4));
});

test.each([
  [unbounded({ shape: [4] }), [1, 2, 3], 'act: observation needs 4 values, but it has 3.'],
  [
    unbounded({ shape: [2, 2] }),
    [
      [1, 2],
      [3, 4, 5],
    ],
    'act: observation needs 4 values, but it has 5.',
  ],
  [unbounded({ shape: [4] }), '1234', 'act: observation needs 4 values, but it is not a list of numbers.'],
  [
    composite({ a: composite({ b: binary({ shape: [3] }) }) }),
    {},
    'observation.a.b needs 3 values, but it is missing.',
  ],
  [unbounded({ shape: [2] }), [1, NaN], 'act: value 1 of observation must be a finite number, but it is NaN.'],
  [unbounded({ shape: [2] }), [1e39, 0], 'must be within the range of float32, but it is 1e+39.'],
  [unbounded({ shape: [2] }), [1, '2'], 'must be a finite number, but it is text.'],
  [unbounded({ shape: [2] }), [null, 1], 'must be a finite number, but it is null.'],
  [unbounded({ dtype: 'int32' }), 0.5, 'must be a whole number, but it is 0.5.'],
  [bounded({ low: 0, high: 255, dtype: 'uint8' }), 256, 'must be a whole number from 0 to 255, but it is 256.'],
  [categorical(3), -1, 'must be a whole number from 0 to 2, but it is -1.'],
  [multiCategorical([5, 2]), [4, 2], 'value 1 of observation must be a whole number from 0 to 1, but it is 2.'],
  [binary(), 2, 'must be a whole number from 0 to 1, but it is 2.'],
])('an observation that does not fit %s is refused', (spec, observation, message) => {
  expect(() => load(echo(spec))().act(observation)).toThrow(message);
});

test('only the arrays that the policy reads are needed', () => {
  const spec = composite({ own: unbounded({ shape: [2] }), state: unbounded({ shape: [9] }) });
  const { module, declarations } = exportJs(policyOf(spec, (_, { observation }) => ({ action: observation.own })));
  expect(evaluateModule(module)().act({ own: [1, 2] })).toEqual(Float32Array.of(1, 2));
  expect(declarations).not.toContain('state');
});

const ODD_KEYS = [
  '"; throw 1; "',
  "'`${x}`\\",
  '*/ x /*',
  '</script><!--',
  'a\nb\u2028c',
  '__proto__',
  'new',
  '',
  '0',
  'é😀',
];

test("a user's text stays text in the module and in its declarations", () => {
  const each = (make) => Object.fromEntries(ODD_KEYS.map((key, i) => [key, make(key, i)]));
  const message = ODD_KEYS.join();
  const policy = policyOf(composite(each(() => unbounded())), (b, { observation }, weight) => {
    const zero = (key) => b.apply('multiply', weight([1], key), b.fill(0, [], 'float32'));
    const node = b.reshape(b.apply('less', observation.new, b.fill(99, [], 'float32')), []);
    return { action: each((key) => b.apply('add', observation[key], zero(key))), guards: [{ message, node }] };
  });
  const { module, declarations } = exportJs(policy);
  const { act } = evaluateModule(module)();
  expect(Object.entries(act(each((_, i) => i)))).toEqual(Object.entries(each((_, i) => Float32Array.of(i))));
  expect(() => act(each(() => 99))).toThrow(message);
  for (const key of ODD_KEYS) expect(() => act({ ...each(() => 0), [key]: [] })).toThrow('needs 1 value');
  expect(module).not.toMatch(/<\/script|<!--|[^\n -~]/);
  const literal = JSON.stringify(each(() => 0));
  const reads = ODD_KEYS.map((key) => `action[${JSON.stringify(key)}][0].toFixed();`);
  expect(typeErrors(declarations, `const action = createPolicy().act(${literal});\n${reads.join('\n')}`)).toEqual([]);
});

test('the declarations give the types of the observation and the action', () => {
  const usage = `const choice: number = createPolicy({ seed: 1 }).act({ scores: new Float32Array(3), actionMask: [true, false, true] });
    createPolicy().act({ scores: [1, 2, 3] });
    createPolicy().act({ scores: '123', actionMask: [1, 1, 1] });`;
  expect(typeErrors(exportJs(masked()).declarations, usage)).toEqual([
    expect.stringContaining("'actionMask' is missing"),
    expect.stringContaining("'string' is not assignable"),
  ]);
});
