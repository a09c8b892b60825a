import { fourier } from './fourier.js';

/* The filters of Bruna and Mallat 2013, with Kymatio's parameters. Spectra are transposed, as `fourier` leaves them. */

/** The size of a padded image. */
export interface Grid {
  readonly height: number;
  readonly width: number;
}

/** Kymatio scales its filters by this value of π. With it, the coefficients of the two are interchangeable. */
const ROUNDED_PI = 3.1415;
/** A weight below this is left out: the largest is about 1. */
const NEGLIGIBLE = 1e-8;
/** In deviations. A Gaussian is below 10⁻¹² beyond it. */
const REACH = 7.5;

const deviationAt = (scale: number): number => 0.8 * 2 ** scale;
const wrap = (index: number, length: number): number => ((index % length) + length) % length;

/** The spectrum of a Morlet wavelet, which is real: a plane wave under a Gaussian, less a constant that makes its mean 0. */
export function morlet({ height, width }: Grid, scale: number, orientation: number, angles: number): Float64Array {
  const [deviation, frequency, slant] = [deviationAt(scale), (0.75 * Math.PI) / 2 ** scale, 4 / angles];
  const angle = ((Math.trunc(angles / 2 - 1) - orientation) * Math.PI) / angles;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const { input, run } = fourier(height, width);
  const envelope = new Float64Array(height * width);
  const radius = Math.ceil((REACH * deviation) / Math.min(slant, 1));
  for (let y = -radius; y <= radius; y++) {
    for (let x = -radius; x <= radius; x++) {
      const along = y * cos + x * sin;
      const across = slant * (x * cos - y * sin);
      const gaussian = Math.exp(-(along * along + across * across) / (2 * deviation * deviation));
      const at = wrap(y, height) * width + wrap(x, width);
      envelope[at] += gaussian;
      input.re[at] += gaussian * Math.cos(frequency * along);
      input.im[at] += gaussian * Math.sin(frequency * along);
    }
  }
  const offset = input.re.reduce((a, b) => a + b) / envelope.reduce((a, b) => a + b);
  envelope.forEach((gaussian, at) => (input.re[at] -= offset * gaussian));
  return run().re.map((weight) => (weight * slant) / (2 * ROUNDED_PI * deviation * deviation));
}

/** A product with a spectrum and a periodisation in one. */
export interface Folding {
  /** Triples of a place in the source, one in the target, and how many neighbours take the next weights. */
  readonly runs: Int32Array;
  readonly weights: Float64Array;
}

/**
 * Filters an image that has been halved `source` times, and leaves one that is halved `target` times: subsampling an
 * image is periodising its spectrum. The weights include the inverse transform's factor.
 */
export function folding({ height, width }: Grid, spectrum: Float64Array, source: number, target: number): Folding {
  const [rows, columns] = [width >> source, height >> source];
  const place = (u: number, v: number, level: number): number =>
    wrap(u, width >> level) * (height >> level) + wrap(v, height >> level);
  const [runs, weights]: number[][] = [[], []];
  for (let u = -rows / 2; u < rows / 2; u++) {
    for (let v = -columns / 2; v < columns / 2; v++) {
      const weight = spectrum[place(u, v, 0)];
      if (Math.abs(weight) < NEGLIGIBLE) continue;
      const [from, to, last] = [place(u, v, source), place(u, v, target), runs.length - 1];
      if (from === runs[last - 2] + runs[last] && to === runs[last - 1] + runs[last]) runs[last]++;
      else runs.push(from, to, 1);
      weights.push(weight / (rows * columns));
    }
  }
  return { runs: Int32Array.from(runs), weights: Float64Array.from(weights) };
}

/**
 * The Gaussian average along one axis of padded `length`, halved `level` times: a row of weights for each output but
 * the two that lie in the padding. It is separable and has few outputs, so this is cheaper than an FFT.
 */
export function averaging(length: number, scales: number, level: number): Float64Array[] {
  const [deviation, size] = [deviationAt(scales - 1), length >> level];
  const radius = Math.ceil(REACH * deviation);
  const kernel = new Float64Array(size);
  for (let k = -size / 2; k < size / 2; k++) {
    let gain = 0;
    for (let x = -radius; x <= radius; x++) {
      gain += Math.exp(-(x * x) / (2 * deviation * deviation)) * Math.cos((2 * Math.PI * k * x) / length);
    }
    gain /= Math.sqrt(2 * ROUNDED_PI) * deviation * size;
    for (let d = 0; d < size; d++) kernel[d] += gain * Math.cos((2 * Math.PI * k * d) / size);
  }
  return Array.from({ length: (length >> scales) - 2 }, (_, output) =>
    kernel
      .map((_, x) => kernel[wrap(((output + 1) << (scales - level)) - x, size)])
      .map((weight) => (Math.abs(weight) < NEGLIGIBLE ? 0 : weight)),
  );
}
