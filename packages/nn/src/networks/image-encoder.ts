import * as tf from '@tensorflow/tfjs-core';
import { parseOptions, schema, UsageError, type Rng, type Shape, type Spec } from '@rl/tensor';
import { formatShape, isSpec, sameShape, sizeOf } from '@rl/tensor/internal';
import { conv2d, paddingOption } from './convolution.js';
import { dense } from './dense.js';
import { initializerOption, type Initializer } from './initializers.js';
import { defineNetwork, type Network } from './network.js';

/** One convolution of an {@link imageEncoder}. */
export interface ImageLayer {
  /** Its channels. */
  readonly outputs: number;
  /** The side of its window. */
  readonly size: number;
  /** Default 1. */
  readonly stride?: number;
  /** As for `conv2d`. Default 0. */
  readonly padding?: number | 'same';
}

/** Options of {@link imageEncoder}. What is left out is chosen from the spec. */
export interface ImageEncoderOptions {
  /** The convolutions. A relu follows each. */
  readonly layers?: readonly ImageLayer[];
  /** The width of the dense layer after them, which has a relu too. */
  readonly outputs?: number;
  /** Whether an image is `[channels, height, width]` or `[height, width, channels]`. */
  readonly channels?: 'first' | 'last';
  /** Default `uniformFanIn()`. */
  readonly initializer?: Initializer;
  /** The first weights are drawn from it. */
  readonly rng: Rng;
}

/** Turns images into rows of features. */
export interface ImageEncoder extends Network {
  /** The length of a row. */
  readonly size: number;
}

/** Mnih et al. 2015, for images whose shorter side is at least `from`. */
const NATURE = {
  from: 64,
  layers: [
    { outputs: 32, size: 8, stride: 4 },
    { outputs: 64, size: 4, stride: 2 },
    { outputs: 64, size: 3, stride: 1 },
  ],
  outputs: 512,
};
/** Smaller images are halved by each layer while their longer side is over `until`. */
const SMALL = { until: 10, outputs: 128 };
/** A uint8 matrix with a shorter side than this is more likely a board, or a stack of vectors. */
const LEAST_GREY_SIDE = 16;

const WHERE = 'imageEncoder';

const LAYER = schema.record({
  outputs: schema.count,
  size: schema.count,
  stride: schema.optional(schema.count),
  padding: paddingOption,
});
const OPTIONS = {
  layers: schema.optional(schema.list(LAYER, '[{ outputs: 16, size: 3 }]')),
  outputs: schema.optional(schema.count),
  channels: schema.optional(schema.oneOf(['first', 'last'])),
  initializer: initializerOption,
  rng: schema.rng,
};

/** Whether the trainers take an array for an image: uint8 with three or four axes, or with two long ones. */
export function isImageSpec(spec: Spec): boolean {
  if ((spec.kind !== 'bounded' && spec.kind !== 'unbounded') || spec.dtype !== 'uint8' || spec.size === 0) return false;
  const { shape } = spec;
  return shape.length === 2 ? Math.min(...shape) >= LEAST_GREY_SIDE : shape.length === 3 || shape.length === 4;
}

/** The two axes that make a square are the height and the width. Without a square, the channels are the shorter end. */
export function channelOrder([first, middle, last]: Shape): 'first' | 'last' {
  if (first === middle || middle === last) return first === middle ? 'last' : 'first';
  return first < last ? 'first' : 'last';
}

function smallLayers(longerSide: number): ImageLayer[] {
  const layers: ImageLayer[] = [];
  for (let side = longerSide; side > SMALL.until || layers.length < 2; side = Math.ceil(side / 2)) {
    layers.push({
      outputs: layers.length === 0 ? 16 : 32,
      size: 3,
      stride: side > SMALL.until ? 2 : 1,
      padding: 'same',
    });
  }
  return layers;
}

/** The height and the width after some layers, which are checked before any variable is made. */
function sidesAfter(layers: readonly ImageLayer[], start: readonly number[]): readonly number[] {
  return layers.reduce((sides, { size, stride = 1, padding = 0 }, l) => {
    const next = sides.map((side) => Math.ceil((padding === 'same' ? side : side + 2 * padding - size + 1) / stride));
    if (!next.some((side) => side < 1)) return next;
    throw new UsageError(
      `${WHERE}, layer ${l}: a window of ${size}×${size} does not fit in the ${sides.join('×')} that is left of the image. ` +
        'Use fewer layers, smaller windows or padding.',
    );
  }, start);
}

/**
 * Convolutions and a dense layer for images of a spec: `[height, width]`, that with channels first or last, or a stack
 * of frames with channels, which become more channels. uint8 is divided by its upper bound. Images of 64×64 and more
 * get the network of Mnih et al. 2015, and smaller ones a small one. Its variables are `0.kernel`, `0.bias` and so on.
 *
 * @example
 * const encoder = imageEncoder(env.observation, { rng });
 * const head = mlp({ inputs: encoder.size, hidden: [], outputs: 3, rng });
 */
export function imageEncoder(spec: Spec, options: ImageEncoderOptions): ImageEncoder {
  const settings = parseOptions(WHERE, OPTIONS, options);
  const { initializer, rng } = settings;
  const isArray = isSpec(spec) && (spec.kind === 'bounded' || spec.kind === 'unbounded' || spec.kind === 'binary');
  if (!isArray || spec.shape.length < 2 || spec.shape.length > 4 || spec.size === 0) {
    throw new UsageError(`${WHERE}: give the spec of one array with two to four axes; got ${spec}.`);
  }
  const frame = spec.shape.slice(-3);
  const order = settings.channels ?? channelOrder(frame);
  const sides = order === 'first' ? frame.slice(-2) : frame.slice(0, 2);
  const channels = spec.size / sizeOf(sides);
  const isLarge = Math.min(...sides) >= NATURE.from;
  const layers: readonly ImageLayer[] = settings.layers ?? (isLarge ? NATURE.layers : smallLayers(Math.max(...sides)));
  const size = settings.outputs ?? (isLarge ? NATURE : SMALL).outputs;
  const flat = sizeOf(sidesAfter(layers, sides)) * (layers.at(-1)?.outputs ?? channels);

  const convolutions = layers.map((layer, l) =>
    conv2d({ ...layer, inputs: layers[l - 1]?.outputs ?? channels, initializer, rng }),
  );
  const shape = { inputs: flat, outputs: size, isLast: false };
  const last = dense(shape, initializer(shape, rng));
  const high = spec.kind === 'bounded' ? spec.high.reduce((a, b) => Math.max(a, b), 1) : 255;

  /** `[images, height, width, channels]`, as float32. */
  const arrange = (x: tf.Tensor): tf.Tensor => {
    const inPixel = order === 'last' ? (frame[2] ?? 1) : 1;
    // Arithmetic on tfjs-wasm fails on more than four axes.
    const values = tf.cast(tf.reshape(x, [-1, channels / inPixel, sizeOf(sides), inPixel]), 'float32');
    const planes = spec.dtype === 'uint8' ? tf.mul(values, 1 / high) : values;
    return tf.reshape(tf.transpose(planes, [0, 2, 1, 3]), [-1, ...sides, channels]);
  };
  const apply = (x: unknown): tf.Tensor => {
    if (!(x instanceof tf.Tensor) || !sameShape(x.shape.slice(-spec.shape.length), spec.shape)) {
      const got = x instanceof tf.Tensor ? formatShape(x.shape) : 'no tensor';
      throw new UsageError(`${WHERE}: it takes images of ${formatShape(spec.shape)}, but was given ${got}.`);
    }
    const maps = convolutions.reduce((h, layer) => tf.relu(layer.apply(h)), arrange(x));
    const features = tf.relu(last.apply(tf.reshape(maps, [-1, flat])));
    return tf.reshape(features, [...x.shape.slice(0, -spec.shape.length), size]);
  };
  const parts = Object.fromEntries([...convolutions, last].entries());
  return { ...defineNetwork({ parts, apply: (input) => tf.tidy(() => apply(input)) }), size };
}
