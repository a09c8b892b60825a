import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { batchEnv, defineEnv, transformEnv, transformSamples } from '@rl/envs';
import { loadExport } from '@rl/envs/internal';
import { binary, bounded, categorical, composite, ndarray, Rng, TensorDict } from '@rl/tensor';
import { scattering } from './index.js';

const { cases } = JSON.parse(readFileSync(new URL('testing/kymatio.json', import.meta.url), 'utf8'));
const pixels = (...shape) => bounded({ shape, dtype: 'uint8', low: 0, high: 255 });
const action = categorical(2);

/** As in record_kymatio.py. */
function picture([height, width, channels]) {
  return Uint8Array.from({ length: height * width * channels }, (_, i) => {
    const [y, x, c] = [Math.floor(i / channels / width), Math.floor(i / channels) % width, i % channels];
    const disc = (3 * y - height) ** 2 + (3 * x - 2 * width) ** 2 < height * width;
    const stripes = (x + 2 * y + 5 * c) % 23 < 9;
    return 120 * disc + 70 * stripes + ((7919 * x * x + 104729 * y * y + 1299709 * x * y + 31 * c) % 61);
  });
}

function encode(transform, shape, ...images) {
  const observation = ndarray(
    images.flatMap((image) => [...image]),
    { shape: [images.length, ...shape], dtype: 'uint8' },
  );
  const batch = new TensorDict({ observation }, [images.length]);
  return transformSamples({ observation: pixels(...shape), action }, [transform])(batch).get('observation');
}

test.each(cases)("$image with $options gives Kymatio's coefficients", ({ image, options, shape, values }) => {
  const size = shape[0] * shape[1] * shape[2];
  // The first image shows that nothing is left over from one to the next.
  const both = encode(scattering(options), image, picture(image).reverse(), picture(image));
  expect(both.shape).toEqual([2, ...shape]);
  const errors = values.flatMap((wanted, path) =>
    wanted.map((value, k) => {
      const place = (path + 17 * k) % (shape[0] * shape[1]);
      return Math.abs(both.data[size + place * shape[2] + path] / value - 1);
    }),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-5);
});

test('an environment shows the coefficients of each image, and keeps its mask', () => {
  const env = defineEnv({
    observation: composite({ near: pixels(8, 12), far: pixels(12, 8), actionMask: binary({ shape: [2] }) }),
    action,
    reset: () => ({}),
    observe: () => ({ near: picture([8, 12, 1]), far: picture([12, 8, 1]), actionMask: [true, false] }),
    step: () => ({ reward: 0, terminated: false }),
  });
  const transform = scattering({ scales: 2 });
  using envs = batchEnv(transformEnv(env, [transform]), { size: 1, rng: new Rng(0) });
  expect(envs.observation.near).toEqual(encode(transform, [8, 12], picture([8, 12, 1])));
  expect(envs.observation.far).toEqual(encode(transform, [12, 8], picture([12, 8, 1])));
  expect([...envs.observation.actionMask.data]).toEqual([1, 0]);
});

test('a worker can make it again', async () => {
  const transform = scattering({ scales: 1, angles: 3 });
  const [sent, made] = [transform, await loadExport(transform.source)].map((t) =>
    encode(t, [4, 4], picture([4, 4, 1])),
  );
  expect(made).toEqual(sent);
});

test.each([
  [{}, [8, 8], 'scales'],
  [{ scales: 2, order: 3 }, [8, 8], 'order'],
  [{ scales: 2, angles: 0 }, [8, 8], 'angles'],
  [{ scales: 2, J: 2 }, [8, 8], 'J'],
  [{ scales: 2 }, [8], 'an image is numbers of [height, width]'],
  [{ scales: 4 }, [4, 84, 84], '4 scales need 16 by 16 pixels'],
])('%j on %j is refused', (options, shape, message) => {
  expect(() => transformSamples({ observation: pixels(...shape), action }, [scattering(options)])).toThrow(message);
});
