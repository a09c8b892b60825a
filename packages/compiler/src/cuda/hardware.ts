/** What the kernels are shaped for. */
export interface Hardware {
  /** 90 is sm_90. */
  readonly capability: number;
  readonly multiprocessors: number;
}

/**
 * Whether three TF32 products on the tensor cores are faster than one in float32. They are on the A100, the H100 and their
 * successors, where TF32 has 7 or more times the rate. A GeForce has the same rate, and an RTX A6000 twice.
 */
export const hasFastTf32 = ({ capability }: Hardware): boolean => [80, 90, 100, 103].includes(capability);
