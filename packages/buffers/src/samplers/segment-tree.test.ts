import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import fc from 'fast-check';
import { raise } from './power.js';
import { SegmentTree } from './segment-tree.js';

function treeOf(masses: readonly number[]): SegmentTree {
  const tree = new SegmentTree(masses.length);
  tree.leaves.set(masses);
  tree.refreshRange(0, masses.length);
  return tree;
}

function find(tree: SegmentTree, targets: readonly number[]): number[] {
  const slots = new Int32Array(targets.length);
  tree.find(Float64Array.from(targets), slots);
  return Array.from(slots);
}

test('a target that rounds to the total, or past it, stays out of the empty slot', () => {
  const tree = treeOf([Math.fround(0.1), Math.fround(0.1), Math.fround(0.1), 0]);
  expect(find(tree, [tree.total, Math.fround(tree.total), tree.total * 2])).toEqual([2, 2, 2]);
});

test('after any updates it equals a tree built afresh, and finds what a running sum does', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 700 }), fc.nat(), (capacity, seed) => {
      const rng = new Rng(seed);
      const masses = new Array<number>(capacity).fill(0);
      const tree = new SegmentTree(capacity);
      for (let round = 0; round < 6; round++) {
        const slots = new Int32Array(1 + rng.integer(40)).map(() => rng.integer(capacity));
        // Whole numbers keep the sums exact, so targets can fall right on the borders.
        const values = Float64Array.from(slots, () => rng.integer(3) * rng.integer(9));
        slots.forEach((slot, i) => (masses[slot] = values[i]));
        tree.set(slots, values);
      }
      let total = 0;
      const running = masses.map((mass) => (total += mass));
      expect([tree.total, tree.minimum]).toEqual([total, Math.min(...masses.filter(Boolean))]);
      expect(JSON.stringify(tree)).toBe(JSON.stringify(treeOf(masses)));
      if (total === 0) return;
      const targets = [0, total, ...Array.from({ length: 30 }, () => rng.integer(2 * total) / 2)];
      expect(find(tree, targets)).toEqual(
        targets.map((target) => running.findIndex((sum, i) => sum >= target && masses[i] > 0)),
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('with masses of any size, a walk never ends on an empty leaf', () => {
  const mass = fc.oneof(fc.constant(0), fc.double({ min: 1e-30, max: 1e30, noNaN: true }));
  fc.assert(
    fc.property(fc.array(mass, { minLength: 1, maxLength: 150, size: 'max' }), (masses) => {
      const tree = treeOf(masses);
      fc.pre(tree.total > 0);
      let sum = 0;
      const borders = masses.map((value) => (sum += value)).flatMap((at) => [at, at * (1 + 2e-16), at * (1 - 2e-16)]);
      expect(find(tree, borders).filter((slot) => !(masses[slot] > 0))).toEqual([]);
    }),
    { seed: 2, numRuns: 60 },
  );
});

test('raise agrees with **', () => {
  const rng = new Rng(0);
  for (const exponent of [0, 1e-9, 0.4, 0.6, 0.999, 1, 2, 10]) {
    const random = Array.from({ length: 4000 }, (_, i) => 2 ** (rng.uniform(-1, 1) * (i % 2 ? 140 : 8)));
    const bases = [0, 1, 5e-324, 1 - 2 ** -53, 1e308, ...random];
    const results = raise(Float64Array.from(bases), exponent);
    const isOff = (base: number, i: number): boolean =>
      results[i] !== base ** exponent && !(Math.abs(results[i] / base ** exponent - 1) < 1e-13);
    expect([results[1], bases.filter(isOff)]).toEqual([1, []]);
  }
});
