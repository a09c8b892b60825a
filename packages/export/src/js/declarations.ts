import type { ActingGraph, Leaf } from '../acting-graph.js';
import type { Pipeline } from '../pipeline.js';
import { controllerNote } from './controller.js';
import { actionType, wrap, writeRecord } from './records.js';

const SEED = `This policy draws its actions at random. With the same seed, a whole number, and the same calls, it gives the same
   * actions. Without one, each policy draws differently. reset() does not start the draws again.`;
const UNUSED_SEED = `A whole number, for a policy that draws its actions. This one draws nothing, and acts the same with any seed.`;

const comment = ({ spec }: Leaf): string[] => [`/** ${spec} */`];

const listOrValue = ({ spec }: Leaf): string => (spec.size === 1 ? 'number | boolean | Values' : 'Values');

function typeAlias(name: string, leaves: readonly Leaf[], leaf: (leaf: Leaf) => string): string[] {
  const type = leaves.length > 0 ? writeRecord(leaves, { leaf, above: comment, separator: ';' }) : ['unknown'];
  return [...(leaves[0]?.path.length === 1 ? comment(leaves[0]) : []), ...wrap(`export type ${name} = `, type, ';')];
}

/** The TypeScript declarations of a policy's module. */
export function writeDeclarations({ observation, action, key }: ActingGraph): string {
  const seed = key === undefined ? UNUSED_SEED : SEED;
  return `/** Numbers in row-major order: a typed array, or lists nested to any depth. A boolean counts as 0 or 1. */
export type Values = (ArrayLike<number | boolean | Values> & object) | { readonly data: ArrayLike<number> };

${typeAlias('Observation', observation, listOrValue).join('\n')}

${typeAlias('Action', action, actionType).join('\n')}

export interface PolicyOptions {
  /**
   * ${seed}
   */
  readonly seed?: number;
}

export interface Policy {
  /** The action for a raw observation, in the environment's units. Throws if the observation does not fit. */
  act(observation: Observation): Action;
  /** Forgets the episode so far. Call it whenever a new one starts. */
  reset(): void;
}

/** A policy at the start of an episode. Each has its own memory, and all share one copy of the weights. */
export function createPolicy(options?: PolicyOptions): Policy;
`;
}

/** What the module of a policy with transforms adds to those. */
export function writeControllerDeclarations(pipeline: Pipeline): string {
  return `
${typeAlias('Frame', pipeline.inputs, listOrValue).join('\n')}

export interface Controller {
  /** The action for this frame. Call it on every frame, also while an action repeats. Throws if the frame does not fit. */
  act(frame: Frame): Action;
  /** Forgets the episode so far. Call it whenever a new one starts. */
  reset(): void;
}

/** ${controllerNote(pipeline)} */
export function createController(options?: PolicyOptions): Controller;
`;
}
