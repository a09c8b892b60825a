import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { toTensors } from '@rl/runtime';
import { ndarray } from '@rl/tensor';
import { EndFinder, nextValues } from './ends.js';

const STEPS = Array.from({ length: 16 }, (_, step) => step);
const ofSteps = (values, dtype) => ndarray(values, { shape: [2, 8, 1], dtype });
const flags = (set) =>
  ofSteps(
    STEPS.map((step) => Number(set.includes(step))),
    'bool',
  );
/** A step's own observation is its number, and so is its value. */
const next = {
  pixels: ofSteps(
    STEPS.map((step) => 100 + step),
    'uint8',
  ),
};

test('only the ends of episodes and of the batch take their values from next observations', () => {
  const ends = toTensors(new EndFinder(2, 8).find(flags([2, 7, 8]), next));
  const values = nextValues(toTensors(ofSteps(STEPS, 'float32')), tf.cast(ends.observation.pixels, 'float32'), ends);
  expect([...values.dataSync()]).toEqual([1, 2, 102, 4, 5, 6, 7, 107, 108, 10, 11, 12, 13, 14, 15, 115]);
});

test('after a batch with too many ends, none are looked for', () => {
  const finder = new EndFinder(2, 8);
  expect([[1, 2], [1, 2, 3], []].map((set) => finder.find(flags(set), next) !== undefined)).toEqual([
    true,
    false,
    false,
  ]);
});
