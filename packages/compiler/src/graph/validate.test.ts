import { afterEach, expect, jest, test } from '@jest/globals';
import { isNdArray, UsageError, zeros } from '@rl/tensor';
import fc from 'fast-check';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { checkProgram, GuardError, loadProgram } from '../index.js';
import { openTarget } from '../targets.js';
import { everything } from '../testing/programs.js';

const { program: VALID } = everything(3, 4, 5);
const isTree = (value) => typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
const copy = (value) =>
  !isTree(value)
    ? value
    : Array.isArray(value)
      ? value.map(copy)
      : Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, copy(entry)]));
const pathsOf = (value) =>
  isTree(value)
    ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((path) => [key, ...path])])
    : [];
const PATHS = pathsOf(VALID);

const WRONG = [
  null,
  undefined,
  NaN,
  -1,
  0,
  0.5,
  2 ** 31,
  2 ** 53,
  true,
  '',
  '1',
  'constructor',
  'x);abort(',
  [],
  [0],
  [[]],
  {},
  new Float32Array(1),
  zeros([2]),
];
const WORDS = [
  'float32',
  'int32',
  'bool',
  'uint8',
  'add',
  'pow',
  'minimum',
  'cast',
  'reshape',
  'broadcast',
  'scan',
  'result',
  'input',
  'variable',
  'fill',
];

/** Each changes `owner[key]`. The small steps and the real words make the mutants that are nearly valid. */
const MUTATIONS = [
  (owner, key, n) => (owner[key] = WRONG[n % WRONG.length]),
  (owner, key) => (Array.isArray(owner) ? owner.splice(Number(key), 1) : delete owner[key]),
  (owner, key) => (Array.isArray(owner) ? owner.push(owner[key]) : (owner.extra = owner[key])),
  (owner, key) => delete owner[key],
  ...[-2, -1, 1, 2].map((step) => (owner, key, n) => {
    const old = owner[key];
    owner[key] =
      typeof old === 'number'
        ? old + step
        : typeof old === 'string'
          ? WORDS[n % WORDS.length]
          : Array.isArray(old)
            ? old.toReversed()
            : !old;
  }),
];

afterEach(() => jest.restoreAllMocks());

onRuntimes(['native', 'wasm'], (runtime) => {
  test('a mutant is refused before any code is generated, or else it runs', () => {
    const target = openTarget(runtime);
    const [link, allocate] = [jest.spyOn(target, 'link'), jest.spyOn(target, 'allocate')];
    const counts = { refused: 0, ran: 0 };
    const refusedOrRuns = (path, mutate, n) => {
      const mutant = copy(VALID);
      mutate(
        path.slice(0, -1).reduce((owner, key) => owner[key], mutant),
        path.at(-1),
        n,
      );
      for (const spy of [link, allocate]) spy.mockClear();
      let loaded;
      try {
        loaded = loadProgram(mutant, { runtime });
      } catch (error) {
        // A consistent program may still be too large, which shows only when its memory is asked for.
        const tooLate = /GiB/.test(error.message) ? [link] : [link, allocate];
        if (!(error instanceof UsageError) || tooLate.some((spy) => spy.mock.calls.length > 0)) throw error;
        counts.refused++;
        return;
      }
      try {
        const result = loaded.run(
          Object.fromEntries(
            mutant.inputs.map((keys, i) => {
              const { shape, bytes } = mutant.graph.inputs[i];
              const dtype = bytes ? 'uint8' : mutant.graph.inputs[i].dtype;
              return [keys[0], keys.slice(1).reduceRight((inner, key) => ({ [key]: inner }), zeros(shape, dtype))];
            }),
          ),
        );
        expect(mutant.outputs.every((keys) => isNdArray(keys.reduce((owner, key) => owner[key], result)))).toBe(true);
      } catch (error) {
        if (!(error instanceof GuardError)) throw error;
      } finally {
        loaded.close();
      }
      counts.ran++;
    };
    const choices = [fc.constantFrom(...PATHS), fc.constantFrom(...MUTATIONS), fc.nat()].map((choice) =>
      fc.noBias(choice),
    );
    const numRuns = Number(process.env.RL_FUZZ ?? 1) * (runtime === 'native' ? 60 : 1200);
    fc.assert(fc.property(...choices, refusedOrRuns), { seed: 1, numRuns, endOnFailure: true });
    expect(counts.refused).toBeGreaterThan(numRuns / 2);
    expect(counts.ran).toBeGreaterThan(0);
  });
});

test('a key with a hole in it is refused', () => {
  expect(() => checkProgram({ ...VALID, inputs: [new Array(1), ['at']] })).toThrow('the keys of its inputs');
});

test.each([
  ['exp', (node) => (node.op = 'exp2'), 'the op is unknown'],
  ['exp', (node) => (node.inputs = [999]), 'an input is out of range'],
  ['exp', (node) => (node.shape = [3, 6]), 'it is float32 [3, 6] but computes float32 [3, 5]'],
  ['exp', (node) => (node.index = 0), 'it has the unknown field "index"'],
  ['slice', (node) => (node.begin = [0, 0, 4]), 'it is out of range'],
  ['scan', (node) => node.length++, 'its inputs do not fit its body'],
  ['scan', (node) => (node.body.updates[0].variable = 1), 'an update names a wrong variable'],
])('damage to a node (%s) is named: %#', (op, damage, message) => {
  const mutant = copy(VALID);
  const id = mutant.graph.nodes.findIndex((node) => node.op === op);
  damage(mutant.graph.nodes[id]);
  expect(() => checkProgram(mutant)).toThrow(`node ${id} (`);
  expect(() => checkProgram(mutant)).toThrow(message);
});
