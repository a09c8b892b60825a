import { expect, test } from '@jest/globals';
import { binary, unbounded, type LeafSpec } from '@rl/tensor';
import { observationWriter } from './observation-writer.js';

/** Long enough for the quick copies, and no multiple of four. */
const shape = [3, 5];
const SPECS = [
  binary({ shape }),
  ...(['uint8', 'int32', 'float32', 'float64'] as const).map((dtype) => unbounded({ shape, dtype })),
];
const CLASSES = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];
const FORMS: ((values: number[]) => ArrayLike<number> | number[][])[] = [
  (values) => values,
  (values) => [0, 5, 10].map((start) => values.slice(start, start + 5)),
  ...CLASSES.map((Class) => (values: number[]) => new Class(values)),
];

test.each<LeafSpec>(SPECS)(
  'every form of an observation of %s is copied, or refused if a value does not fit',
  (spec) => {
    const column = spec.zeros([3]);
    const writer = observationWriter(spec, column, ['observation']);
    const outcomes = (value: number, at: number) =>
      FORMS.map((form) => {
        const given = form(Array.from({ length: 15 }, (_, i) => (i === at ? value : i % 2)));
        const values = Array.from(given as ArrayLike<number>).flat();
        const stored = values.map((entry) => (spec.dtype === 'float32' ? Math.fround(entry) : entry));
        const wanted = spec.allows(values[at], at) ? stored : 'refused';
        try {
          writer.write(given, 1);
          return { wanted, got: [...column.data.subarray(15, 30)] };
        } catch {
          return { wanted, got: 'refused' };
        }
      });
    const all = [1, 2, -1, 0.5, 256, 2 ** 31, 1e39, NaN].flatMap((value) =>
      [3, 14].flatMap((at) => outcomes(value, at)),
    );
    expect(all.map(({ got }) => got)).toEqual(all.map(({ wanted }) => wanted));
    expect([...column.data.subarray(0, 15), ...column.data.subarray(30)]).toEqual(new Array(30).fill(0));
  },
);
