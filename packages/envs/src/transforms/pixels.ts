import {
  bounded,
  parseOptions,
  schema,
  UsageError,
  type LeafSpec,
  type NdArray,
  type NumericDType,
  type Shape,
} from '@rl/tensor';
import { isFloat, sizeOf } from '@rl/tensor/internal';
import { boundsOf, KEY_OPTIONS, mapEach, numbersWithin, type KeyOptions, type Replacement } from './entries.js';
import { bindMap } from './observation-stage.js';
import { travelling, type Transform } from './transform.js';

/* An image is [height, width] or [height, width, channels]. */

export interface Image {
  readonly height: number;
  readonly width: number;
  readonly channels: number;
  readonly shape: Shape;
  readonly isInteger: boolean;
  /** The range of all its values. */
  readonly low: number;
  readonly high: number;
  /** The spec of an image of another shape with values of the same kind. */
  reshaped(shape: Shape): LeafSpec;
}

const CHOOSE = 'Choose the images with keys.';

export function imageOf(leaf: LeafSpec, subject: string): Image {
  const { shape, dtype, kind } = leaf;
  if ((kind !== 'bounded' && kind !== 'unbounded') || shape.length < 2 || shape.length > 3 || leaf.size === 0) {
    throw new UsageError(
      `${subject} is ${leaf}, but an image is numbers of [height, width] or [height, width, channels]. ${CHOOSE}`,
    );
  }
  const bounds = boundsOf(leaf);
  const low = bounds.low.reduce((a, b) => Math.min(a, b));
  const high = bounds.high.reduce((a, b) => Math.max(a, b));
  const reshaped = (other: Shape): LeafSpec => {
    const all = (value: number): number[] => new Array<number>(sizeOf(other)).fill(value);
    return numbersWithin(other, dtype as NumericDType, { low: all(low), high: all(high) });
  };
  return {
    height: shape[0],
    width: shape[1],
    channels: shape[2] ?? 1,
    shape,
    isInteger: !isFloat(dtype),
    low,
    high,
    reshaped,
  };
}

function onImages(
  name: string,
  options: KeyOptions,
  replace: (leaf: LeafSpec, subject: string) => Replacement,
): Transform {
  const { keys } = options;
  return travelling(import.meta.url, name, options, ({ observation }) =>
    bindMap(name, observation, mapEach(name, observation, keys, replace)),
  );
}

/** Stores weighted means: rounded for an integer image, and kept within the bounds, which a float's rounding can pass. */
function store({ isInteger, low, high }: Image, means: Float64Array, to: NdArray['data'], at: number): void {
  if (isInteger) for (let i = 0; i < means.length; i++) to[at + i] = Math.floor(means[i] + 0.5);
  else for (let i = 0; i < means.length; i++) to[at + i] = Math.min(Math.max(means[i], low), high);
}

/** Turns `[height, width, 3]` of red, green and blue into `[height, width]` of 0.299·R + 0.587·G + 0.114·B (ITU-R BT.601). */
export function grayscale(options: KeyOptions = {}): Transform {
  parseOptions('grayscale', KEY_OPTIONS, options);
  return onImages('grayscale', options, (leaf, subject) => {
    const image = imageOf(leaf, subject);
    const { height, width, channels } = image;
    if (channels !== 3) throw new UsageError(`${subject} is ${leaf}, not [height, width, 3]. ${CHOOSE}`);
    const row = new Float64Array(width);
    const convert = (from: NdArray['data'], to: NdArray['data']): void => {
      for (let y = 0, at = 0; y < height; y++) {
        for (let x = 0; x < width; x++, at += 3)
          row[x] = 0.299 * from[at] + 0.587 * from[at + 1] + 0.114 * from[at + 2];
        store(image, row, to, y * width);
      }
    };
    return {
      spec: image.reshaped([height, width]),
      rule: () => ({ op: 'grayscale', low: image.low, high: image.high }),
      create: (from, to) => ({ run: () => convert(from.data, to.data) }),
    };
  });
}

/** Options of {@link resizeImage}. */
export interface ResizeOptions extends KeyOptions {
  readonly height: number;
  readonly width: number;
}

const RESIZE_OPTIONS = { height: schema.count, width: schema.count, ...KEY_OPTIONS };

/** Along one axis: each overlap of an old pixel with a new one, as the share of the new one that it covers. */
function overlaps(from: number, to: number): { sources: Int32Array; targets: Int32Array; shares: Float64Array } {
  const found: number[][] = [];
  // In units of 1 / (from · to) of the axis, where every edge is a whole number.
  for (let at = 0; at < from * to;) {
    const source = Math.floor(at / to);
    const target = Math.floor(at / from);
    const end = Math.min((source + 1) * to, (target + 1) * from);
    found.push([source, target, (end - at) / from]);
    at = end;
  }
  const part = (i: number): number[] => found.map((overlap) => overlap[i]);
  return { sources: Int32Array.from(part(0)), targets: Int32Array.from(part(1)), shares: Float64Array.from(part(2)) };
}

/** Resizes images. Each new pixel is the mean of the area that it covers, so thin lines fade but never vanish. */
export function resizeImage(options: ResizeOptions): Transform {
  const name = 'resizeImage';
  const { height, width } = parseOptions(name, RESIZE_OPTIONS, options);
  return onImages(name, options, (leaf, subject) => {
    const image = imageOf(leaf, subject);
    const { channels } = image;
    const rows = overlaps(image.height, height);
    const columns = overlaps(image.width, width);
    const wide = new Float64Array(image.width * channels);
    const narrow = new Float64Array(width * channels);
    const resize = (from: NdArray['data'], to: NdArray['data']): void => {
      const { sources, targets, shares } = columns;
      for (let y = 0, k = 0; y < height; y++) {
        wide.fill(0);
        for (; k < rows.targets.length && rows.targets[k] === y; k++) {
          const start = rows.sources[k] * wide.length;
          const share = rows.shares[k];
          for (let i = 0; i < wide.length; i++) wide[i] += share * from[start + i];
        }
        narrow.fill(0);
        for (let c = 0; c < channels; c++) {
          for (let j = 0; j < shares.length; j++)
            narrow[targets[j] * channels + c] += shares[j] * wide[sources[j] * channels + c];
        }
        store(image, narrow, to, y * narrow.length);
      }
    };
    const spec = image.reshaped([height, width, ...image.shape.slice(2)]);
    return {
      spec,
      rule: () => ({ op: 'resize', low: image.low, high: image.high }),
      create: (from, to) => ({ run: () => resize(from.data, to.data) }),
    };
  });
}

/** Options of {@link cropImage}. */
export interface CropOptions extends ResizeOptions {
  /** The first row that is kept. Default: the crop is centred. */
  readonly top?: number;
  /** The first column that is kept. Default: the crop is centred. */
  readonly left?: number;
}

const OFFSET = schema.optional(schema.countOrZero);
const CROP_OPTIONS = { ...RESIZE_OPTIONS, top: OFFSET, left: OFFSET };

/** Keeps a rectangle of each image. */
export function cropImage(options: CropOptions): Transform {
  const name = 'cropImage';
  const { height, width, ...corner } = parseOptions(name, CROP_OPTIONS, options);
  return onImages(name, options, (leaf, subject) => {
    const image = imageOf(leaf, subject);
    const top = corner.top ?? Math.max(image.height - height, 0) >> 1;
    const left = corner.left ?? Math.max(image.width - width, 0) >> 1;
    if (top + height > image.height || left + width > image.width) {
      throw new UsageError(
        `${subject} is ${image.height} × ${image.width}, too small for ${height} × ${width} from row ${top}, column ${left}.`,
      );
    }
    const length = width * image.channels;
    return {
      spec: image.reshaped([height, width, ...image.shape.slice(2)]),
      rule: () => ({ op: 'crop', top, left }),
      create({ data: from }, { data: to }) {
        const starts = Array.from({ length: height }, (_, y) => ((top + y) * image.width + left) * image.channels);
        const rows = starts.map((start) => from.subarray(start, start + length));
        return {
          run() {
            for (let y = 0; y < height; y++) to.set(rows[y], y * length);
          },
        };
      },
    };
  });
}

const FRACTIONS = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);

/** Turns uint8 of any shape into float32 in [0, 1]. Apply it to samples, and the buffer needs a quarter of the memory. */
export function imageToFloat(options: KeyOptions = {}): Transform {
  parseOptions('imageToFloat', KEY_OPTIONS, options);
  return onImages('imageToFloat', options, (leaf, subject) => {
    if (leaf.dtype !== 'uint8') throw new UsageError(`${subject} is ${leaf}, not uint8. ${CHOOSE}`);
    return {
      spec: bounded({ shape: leaf.shape, low: 0, high: 1 }),
      rule: () => ({ op: 'fraction' }),
      create: ({ data: from }, { data: to }) => ({
        run() {
          for (let i = 0; i < from.length; i++) to[i] = FRACTIONS[from[i]];
        },
      }),
    };
  });
}
