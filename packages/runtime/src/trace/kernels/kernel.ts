import type { GraphBuilder, NodeId } from '@rl/compiler/internal';

/**
 * Records one tfjs kernel. `inputs` has the kernel's own names, or positions where it takes a list. The attributes
 * are those that tfjs declares for the kernel.
 */
export type Kernel<Attributes = never> = (
  b: GraphBuilder,
  inputs: Readonly<Record<string, NodeId>>,
  attributes: Attributes,
) => NodeId | NodeId[];

/** Kernels by their tfjs names. */
export type Kernels = Readonly<Record<string, Kernel>>;
