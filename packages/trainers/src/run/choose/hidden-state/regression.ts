export function dot(a: Float64Array, b: Float64Array, count = a.length): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

/** Least squares by Gram–Schmidt, on the first `fitted` numbers of each vector. The others are carried along. */
export class Regression {
  constructor(
    private readonly fitted: number,
    private readonly basis: readonly Float64Array[] = [],
  ) {}

  /** What the inputs leave unexplained of a vector. */
  residual(vector: Float64Array): Float64Array {
    const left = vector.slice();
    for (const unit of this.basis) {
      const weight = dot(unit, left, this.fitted);
      for (let i = 0; i < left.length; i++) left[i] -= weight * unit[i];
    }
    return left;
  }

  /** A regression with these inputs too. */
  with(inputs: readonly Float64Array[]): Regression {
    const basis = [...this.basis];
    const result = new Regression(this.fitted, basis);
    for (const input of inputs) {
      const left = result.residual(input);
      const length = Math.sqrt(dot(left, left, this.fitted));
      if (length <= 1e-6 * Math.sqrt(dot(input, input, this.fitted))) continue;
      for (let i = 0; i < left.length; i++) left[i] /= length;
      basis.push(left);
    }
    return result;
  }
}
