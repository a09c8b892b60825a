import { expect, test } from '@jest/globals';
import { binary, categorical, multiCategorical } from './discrete.js';
import type { Layout } from './layout.js';
import { bounded, unbounded } from './numeric.js';
import { composite, type LeafSpec } from './spec.js';
import { stacked } from './stacked.js';
import { sameSpec, specFromState, specToState } from './stored.js';

const MAKERS: [Layout, (layout?: Layout) => LeafSpec][] = [
  ['list', (layout) => bounded({ shape: [8, 4], low: 0, high: 1, layout })],
  ['channels-first', (layout) => unbounded({ shape: [2, 5, 5], layout })],
  ['channels-last', (layout) => binary({ shape: [5, 5, 2], layout })],
  ['numbers', (layout) => categorical(3, { layout })],
  ['numbers', (layout) => multiCategorical([3, 2], { layout })],
  ['board', (layout) => stacked(stacked(categorical(3), 7), 6, { layout })],
  ['list', (layout) => stacked(multiCategorical([3, 2]), 6, { layout })],
];

test.each(MAKERS)('the layout %s is stored, and does not make specs differ (%#)', (layout, make) => {
  expect(make(layout).layout).toBe(layout);
  expect(specFromState(specToState(composite({ view: make(layout) })))).toEqual(composite({ view: make(layout) }));
  expect(sameSpec(make(layout), make())).toBe(true);
  expect(make().layout).toBeUndefined();
  expect(Object.keys(specToState(make()))).not.toContain('layout');
});

test('a layout that does not suit the shape is refused with the fix', () => {
  expect(() => binary({ shape: [100], layout: 'board' })).toThrow(/the shape is \[100\]\. Give the spec such a shape/);
  expect(() => binary({ shape: [5, 5], layout: 'channels-last' })).toThrow("fits: 'board', 'list', 'numbers'.");
  expect(() => unbounded({ shape: [5, 5, 2], layout: 'list' })).toThrow("'list' is for [slots, features]");
  expect(() => categorical(3, { layout: 'board' })).toThrow("stacked(spec, count, { layout: 'board' })");
  expect(() => binary({ layout: 'bord' as Layout })).toThrow('Did you mean "board"?');
  expect(() => stacked(composite({ flag: binary() }), 2, { layout: 'list' })).toThrow('a record has no layout');
});
