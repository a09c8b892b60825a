import type { TypedArray } from '@rl/tensor';
import { averaging, folding, morlet, type Folding, type Grid } from './filters.js';
import { fourier, type Plane } from './fourier.js';

/** Which coefficients to compute. */
export interface Bank {
  readonly scales: number;
  readonly angles: number;
  readonly order: number;
}

/** The number of coefficients for each channel and place. */
export function pathCount({ scales, angles, order }: Bank): number {
  return 1 + scales * angles + (order === 2 ? (angles * angles * scales * (scales - 1)) / 2 : 0);
}

/** The working memory for a padded image that has been halved `level` times. */
class Level {
  readonly image: Float64Array;
  private readonly forward;
  private readonly backward;
  private readonly down: Float64Array[];
  private readonly across: Float64Array[];
  private readonly row: Float64Array;

  constructor(grid: Grid, scales: number, level: number) {
    const [height, width] = [grid.height >> level, grid.width >> level];
    this.forward = fourier(height, width);
    this.backward = fourier(width, height);
    this.image = this.forward.input.re;
    this.down = averaging(grid.height, scales, level);
    this.across = averaging(grid.width, scales, level);
    this.row = new Float64Array(width);
  }

  /** The spectrum of `image`, which it overwrites. */
  spectrum(): Plane {
    this.forward.input.im.fill(0);
    return this.forward.run();
  }

  /** Sets `image` to the modulus of a filtered image. */
  propagate({ re: sourceRe, im: sourceIm }: Plane, { runs, weights }: Folding): void {
    const { re, im } = this.backward.input;
    re.fill(0);
    im.fill(0);
    // Exchanging the two parts makes the transform an inverse one, up to a second exchange that the modulus ignores.
    for (let run = 0, i = 0; run < runs.length; run += 3) {
      for (let from = runs[run], to = runs[run + 1], end = i + runs[run + 2]; i < end; i++, from++, to++) {
        const weight = weights[i];
        re[to] += weight * sourceIm[from];
        im[to] += weight * sourceRe[from];
      }
    }
    const { image } = this;
    const { re: a, im: b } = this.backward.run();
    for (let i = 0; i < a.length; i++) image[i] = Math.sqrt(a[i] * a[i] + b[i] * b[i]);
  }

  /** Writes the local averages of `image` to every `stride`-th place from `at`. */
  average(output: TypedArray, at: number, stride: number): void {
    const { image, row } = this;
    for (const down of this.down) {
      row.fill(0);
      for (let y = 0; y < down.length; y++) {
        const weight = down[y];
        if (weight !== 0) for (let x = 0, i = y * row.length; x < row.length; x++) row[x] += weight * image[i++];
      }
      for (const across of this.across) {
        let sum = 0;
        for (let x = 0; x < row.length; x++) sum += across[x] * row[x];
        output[at] = sum;
        at += stride;
      }
    }
  }
}

/** For each place along a padded axis, the pixel that it mirrors. */
function mirrored(length: number, padded: number): Int32Array {
  const period = 2 * (length - 1);
  return Int32Array.from({ length: padded }, (_, i) => {
    const place = Math.abs(i - ((padded - length) >> 1)) % period;
    return Math.min(place, period - place);
  });
}

/** Builds the filters for one size, and gives the function from `[height, width, channels]` to its coefficients. */
export function cascade(
  { height, width, channels }: Grid & { readonly channels: number },
  bank: Bank,
): (image: TypedArray, output: TypedArray) => void {
  const { scales, angles, order } = bank;
  const pad = (length: number): number => ((length >> scales) + 2) << scales;
  const grid = { height: pad(height), width: pad(width) };
  const [rows, columns] = [mirrored(height, grid.height), mirrored(width, grid.width)];
  const levels = Array.from({ length: scales }, (_, level) => new Level(grid, scales, level));
  const wavelets = Array.from({ length: scales * angles }, (_, i) => {
    const scale = Math.floor(i / angles);
    const spectrum = morlet(grid, scale, i % angles, angles);
    const sources = order === 2 ? Math.max(scale, 1) : 1;
    return { scale, from: Array.from({ length: sources }, (_, source) => folding(grid, spectrum, source, scale)) };
  });
  const paths = pathCount(bank);
  const stride = channels * paths;
  const first = new Level(grid, scales, 0);

  return (image, output) => {
    for (let channel = 0; channel < channels; channel++) {
      for (let y = 0, at = 0; y < rows.length; y++) {
        for (const x of columns) first.image[at++] = image[(rows[y] * width + x) * channels + channel];
      }
      let at = channel * paths;
      first.average(output, at++, stride);
      const spectrum = first.spectrum();
      let second = at + wavelets.length;
      for (const { scale, from } of wavelets) {
        levels[scale].propagate(spectrum, from[0]);
        levels[scale].average(output, at++, stride);
        if (order === 1 || scale === scales - 1) continue;
        const envelope = levels[scale].spectrum();
        // An envelope has next to no energy at its own scale or a finer one.
        for (let i = (scale + 1) * angles; i < wavelets.length; i++) {
          const coarser = levels[wavelets[i].scale];
          coarser.propagate(envelope, wavelets[i].from[scale]);
          coarser.average(output, second++, stride);
        }
      }
    }
  };
}
