import { specToState, type DType, type Path, type Shape, type Spec, type State } from '@rl/tensor';
import type { EnvDefinition } from '../env.js';

/* What transforms do between a raw observation and a raw action, as plain data. `@rl/export` reads it. */

/** How the values of an array are computed. */
export type Rule =
  | { readonly op: 'stack'; readonly padsWithZeros: boolean }
  | { readonly op: 'grayscale' | 'resize'; readonly low: number; readonly high: number }
  | { readonly op: 'crop'; readonly top: number; readonly left: number }
  | { readonly op: 'standardize'; readonly mean: number[]; readonly deviation: number[]; readonly clip: number }
  | { readonly op: 'appendTime'; readonly scale: number }
  | { readonly op: 'same' | 'fraction' | 'join' | 'pool' };

/** One array of a transformed observation. `from` names arrays of the observation before the transform. */
export type DerivedArray = {
  readonly path: Path;
  readonly shape: Shape;
  readonly dtype: DType;
  readonly from: readonly Path[];
  readonly rule: Rule;
};

/** One array of the action, which is clipped to bounds, and perhaps first rescaled to them from [−1, 1]. */
export type BoundedAction = {
  readonly path: Path;
  readonly low: readonly number[];
  readonly high: readonly number[];
  readonly rescales: boolean;
};

/** What one transform does. That of a transform which a product does not need, such as one of rewards, is empty. */
export type Effect = {
  readonly arrays?: readonly DerivedArray[];
  /** The frames that each action lasts. */
  readonly repeat?: number;
  readonly actions?: readonly BoundedAction[];
};

type Recipe = {
  /** The spec of what goes into the first stage. */
  readonly observation: State;
  /** The last transform that cannot be described. The stages are those that follow it. */
  readonly after?: string;
  readonly stages: readonly (Effect & { readonly name: string })[];
};

/** A transform as it is applied to one environment. */
export interface AppliedTransform {
  readonly name: string;
  /** The observation that it gives. */
  readonly observation: Spec;
  /** Undefined if it cannot be described. Statistics are those of the moment of the call. */
  describe?(): Effect | undefined;
}

/** It is kept on `create`, so that it holds until a wrapper replaces that. Any copy of this package finds it. */
const RECIPE = Symbol.for('@rl/envs recipe');

type Create = EnvDefinition['create'] & { [RECIPE]?: () => Recipe | undefined };

/** What a product must do around a policy that was trained on this environment, if anything. */
export const transformRecipe = ({ create }: EnvDefinition): Recipe | undefined => (create as Create)[RECIPE]?.();

/** Marks the `create` of a wrapper that differs from `inner`, for a policy, only by these transforms. */
export function withRecipe<C extends object>(create: C, inner: EnvDefinition, applied: readonly AppliedTransform[]): C {
  const describe = (): Recipe | undefined => {
    let recipe = transformRecipe(inner);
    for (const { name, observation, describe: effectOf } of applied) {
      const effect = effectOf?.();
      if (!effect) recipe = { observation: specToState(observation), after: name, stages: [] };
      else if (Object.keys(effect).length > 0) {
        recipe ??= { observation: specToState(inner.observation), stages: [] };
        recipe = { ...recipe, stages: [...recipe.stages, { name, ...effect }] };
      }
    }
    return recipe;
  };
  return Object.assign(create, { [RECIPE]: describe });
}
