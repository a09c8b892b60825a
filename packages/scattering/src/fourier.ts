/* The FFT libraries on npm take powers of two, or load asynchronously. A padded image has any size: 128 becomes 160. */

/** Complex numbers in row-major order. */
export interface Plane {
  readonly re: Float64Array;
  readonly im: Float64Array;
}

export const plane = (size: number): Plane => ({ re: new Float64Array(size), im: new Float64Array(size) });

/** One pass of Stockham's algorithm over `roots.re.length` rows of `span` numbers. */
type Pass = (from: Plane, to: Plane, roots: Plane, span: number) => void;

const radix2: Pass = ({ re: xr, im: xi }, { re: yr, im: yi }, roots, span) => {
  const half = roots.re.length / 2;
  for (let p = 0, gap = half * span; p < half; p++) {
    const wr = roots.re[p];
    const wi = roots.im[p];
    for (let a = p * span, end = a + span, o = 2 * a; a < end; a++, o++) {
      const dr = xr[a] - xr[a + gap];
      const di = xi[a] - xi[a + gap];
      yr[o] = xr[a] + xr[a + gap];
      yi[o] = xi[a] + xi[a + gap];
      yr[o + span] = dr * wr - di * wi;
      yi[o + span] = dr * wi + di * wr;
    }
  }
};

const radix4: Pass = ({ re: xr, im: xi }, { re: yr, im: yi }, roots, span) => {
  const quarter = roots.re.length / 4;
  for (let p = 0, gap = quarter * span; p < quarter; p++) {
    // prettier-ignore
    const r1 = roots.re[p], i1 = roots.im[p], r2 = roots.re[2 * p], i2 = roots.im[2 * p], r3 = roots.re[3 * p], i3 = roots.im[3 * p];
    for (let a = p * span, end = a + span, o = 4 * a; a < end; a++, o++) {
      // prettier-ignore
      const ar = xr[a], br = xr[a + gap], cr = xr[a + 2 * gap], dr = xr[a + 3 * gap];
      // prettier-ignore
      const ai = xi[a], bi = xi[a + gap], ci = xi[a + 2 * gap], di = xi[a + 3 * gap];
      yr[o] = ar + cr + (br + dr);
      yi[o] = ai + ci + (bi + di);
      let re = ar - cr + (bi - di);
      let im = ai - ci - (br - dr);
      yr[o + span] = re * r1 - im * i1;
      yi[o + span] = re * i1 + im * r1;
      re = ar + cr - (br + dr);
      im = ai + ci - (bi + di);
      yr[o + 2 * span] = re * r2 - im * i2;
      yi[o + 2 * span] = re * i2 + im * r2;
      re = ar - cr - (bi - di);
      im = ai - ci + (br - dr);
      yr[o + 3 * span] = re * r3 - im * i3;
      yi[o + 3 * span] = re * i3 + im * r3;
    }
  }
};

/** The last pass: a direct transform of odd length, in which rows k and n − k share their products. */
const direct: Pass = ({ re: xr, im: xi }, { re: yr, im: yi }, { re: cos, im: sin }, span) => {
  const n = cos.length;
  yr.set(xr.subarray(0, span));
  yi.set(xi.subarray(0, span));
  // Rows j and n − j become their sum and their difference.
  for (let j = 1; 2 * j < n; j++) {
    for (let q = 0, a = j * span, b = (n - j) * span; q < span; q++, a++, b++) {
      // prettier-ignore
      const ar = xr[a], ai = xi[a], br = xr[b], bi = xi[b];
      yr[q] += xr[a] = ar + br;
      yi[q] += xi[a] = ai + bi;
      xr[b] = ar - br;
      xi[b] = ai - bi;
    }
  }
  for (let k = 1; 2 * k < n; k++) {
    for (let q = 0, up = k * span, down = (n - k) * span; q < span; q++) {
      // prettier-ignore
      let evenRe = xr[q], evenIm = xi[q], oddRe = 0, oddIm = 0;
      for (let a = q + span, b = q + (n - 1) * span, turn = k; a < b; a += span, b -= span) {
        evenRe += cos[turn] * xr[a];
        evenIm += cos[turn] * xi[a];
        oddRe -= sin[turn] * xi[b];
        oddIm += sin[turn] * xr[b];
        turn += turn + k < n ? k : k - n;
      }
      yr[up + q] = evenRe + oddRe;
      yi[up + q] = evenIm + oddIm;
      yr[down + q] = evenRe - oddRe;
      yi[down + q] = evenIm - oddIm;
    }
  }
};

/** `direct` for 5 rows, written out. */
const direct5: Pass = ({ re: xr, im: xi }, { re: yr, im: yi }, roots, span) => {
  // prettier-ignore
  const c1 = roots.re[1], s1 = roots.im[1], c2 = roots.re[2], s2 = roots.im[2];
  for (let o = 0, a = span, b = 2 * span, c = 3 * span, d = 4 * span; o < span; o++, a++, b++, c++, d++) {
    // prettier-ignore
    const outerRe = xr[a] + xr[d], outerIm = xi[a] + xi[d], innerRe = xr[b] + xr[c], innerIm = xi[b] + xi[c];
    // prettier-ignore
    const wideRe = xr[a] - xr[d], wideIm = xi[a] - xi[d], narrowRe = xr[b] - xr[c], narrowIm = xi[b] - xi[c];
    // prettier-ignore
    const re = xr[o], im = xi[o];
    yr[o] = re + outerRe + innerRe;
    yi[o] = im + outerIm + innerIm;
    yr[a] = re + c1 * outerRe + c2 * innerRe - (s1 * wideIm + s2 * narrowIm);
    yr[d] = re + c1 * outerRe + c2 * innerRe + (s1 * wideIm + s2 * narrowIm);
    yi[a] = im + c1 * outerIm + c2 * innerIm + (s1 * wideRe + s2 * narrowRe);
    yi[d] = im + c1 * outerIm + c2 * innerIm - (s1 * wideRe + s2 * narrowRe);
    yr[b] = re + c2 * outerRe + c1 * innerRe - (s2 * wideIm - s1 * narrowIm);
    yr[c] = re + c2 * outerRe + c1 * innerRe + (s2 * wideIm - s1 * narrowIm);
    yi[b] = im + c2 * outerIm + c1 * innerIm + (s2 * wideRe - s1 * narrowRe);
    yi[c] = im + c2 * outerIm + c1 * innerIm - (s2 * wideRe - s1 * narrowRe);
  }
};

type Step = (from: Plane, to: Plane) => void;

/** Transforms every column at once, so that each inner loop runs along memory. */
function columnSteps(length: number, span: number): Step[] {
  if (length === 1) return [];
  const [pass, radix] =
    length % 4 === 0 ? [radix4, 4] : length % 2 === 0 ? [radix2, 2] : [length === 5 ? direct5 : direct, length];
  const angles = Float64Array.from({ length }, (_, k) => (-2 * Math.PI * k) / length);
  const roots = { re: angles.map(Math.cos), im: angles.map(Math.sin) };
  return [(from, to) => pass(from, to, roots, span), ...columnSteps(length / radix, span * radix)];
}

function transpose(from: Plane, to: Plane, rows: number, columns: number): void {
  for (let y = 0, at = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, at++) {
      to.re[x * rows + y] = from.re[at];
      to.im[x * rows + y] = from.im[at];
    }
  }
}

/** The discrete Fourier transform of `[rows, columns]`, left transposed. Fill `input`, which `run` overwrites. */
export function fourier(rows: number, columns: number): { readonly input: Plane; run(): Plane } {
  const planes = [plane(rows * columns), plane(rows * columns)];
  const steps: Step[] = [
    ...columnSteps(rows, columns),
    (from, to) => transpose(from, to, rows, columns),
    ...columnSteps(columns, rows),
  ];
  return {
    input: planes[0],
    run() {
      for (let i = 0; i < steps.length; i++) steps[i](planes[i % 2], planes[1 - (i % 2)]);
      return planes[steps.length % 2];
    },
  };
}
