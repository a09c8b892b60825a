import { expect, test } from '@jest/globals';
import { bounded, categorical, type LeafSpec } from '@rl/tensor';
import { cropImage, imageToFloat } from './pixels.js';
import { castObservation } from './structure.js';
import { frameStack } from './time.js';
import { transformSamples } from './transform-env.js';

const observation = bounded({ shape: [4, 4], low: 0, high: 9, dtype: 'uint8', layout: 'board' });

test.each([
  ['castObservation', castObservation({ dtype: 'float32' }), 'board'],
  ['imageToFloat', imageToFloat(), 'board'],
  ['frameStack', frameStack({ count: 4 }), 'channels-first'],
  ['cropImage', cropImage({ height: 2, width: 2 }), undefined],
])('the layout of a board after %s', (_, transform, layout) => {
  const transformed = transformSamples({ observation, action: categorical(2) }, [transform]);
  expect((transformed.observation as LeafSpec).layout).toBe(layout);
});
