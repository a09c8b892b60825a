import { bounded, composite, isNdArray, KEYS, UsageError, zeros } from '@rl/tensor';
import type { BoundedSpec, Fields, Infer, NdArray, Path, Spec, TypedArray } from '@rl/tensor';
import { describeArray, formatPath, isFloat, leafSpecs, sameShape, setEntry } from '@rl/tensor/internal';
import { mapGroups, type AgentGroups } from './agents/groups.js';
import { checkDefinition, copyOfDefinition, type EnvDefinition } from './env.js';
import type { ModuleExport } from './module-export.js';
import type { ActionOf } from './step-values.js';
import { envFromSource } from './source.js';
import { withRecipe, type Effect } from './transforms/recipe.js';
import { describeValue } from './value-problem.js';

export function isScalable(spec: Spec): spec is BoundedSpec {
  return spec.kind === 'bounded' && isFloat(spec.dtype) && [...spec.low, ...spec.high].every(Number.isFinite);
}

const hasScalable = (spec: Spec): boolean => leafSpecs(spec).some(([, leaf]) => isScalable(leaf));

export type Scaling = (spec: BoundedSpec, from: TypedArray, to: TypedArray) => void;

/** Clipping comes last, so that rounding cannot carry an action past its bound. */
const scaleFromUnit: Scaling = ({ low, high, size }, from, to) => {
  for (let i = 0, place = 0; i < from.length; i++, place++) {
    if (place === size) place = 0;
    const min = low[place];
    const max = high[place];
    to[i] = Math.min(Math.max(max / 2 + min / 2 + (max / 2 - min / 2) * from[i], min), max);
  }
};

const scaleToUnit: Scaling = ({ low, high, size }, from, to) => {
  for (let i = 0; i < from.length; i++) {
    const min = low[i % size];
    const max = high[i % size];
    to[i] = min === max ? 0 : (from[i] - (max / 2 + min / 2)) / (max / 2 - min / 2);
  }
};

export function unitSpec(spec: Spec): Spec {
  if (isScalable(spec)) return bounded({ shape: spec.shape, dtype: spec.dtype, low: -1, high: 1, layout: spec.layout });
  if (spec.kind !== 'composite') return spec;
  return composite(Object.fromEntries(Object.entries(spec.entries).map(([key, entry]) => [key, unitSpec(entry)])));
}

/** Groups of agents whose actions are in the units of {@link unitSpec}. */
export function unitGroups(agents: AgentGroups): AgentGroups {
  return mapGroups(agents, (group) => ({ ...group, action: unitSpec(group.action) }));
}

/** Converts one action as an environment receives it, into memory that the converter owns. */
export function actionConverter(spec: Spec, applies = isScalable, scale = scaleFromUnit): (action: unknown) => unknown {
  if (applies(spec)) {
    const scaled = spec.zeros().data;
    return (action) => {
      scale(spec, action as TypedArray, scaled);
      return scaled;
    };
  }
  if (spec.kind !== 'composite') return (action) => action;
  const parts = Object.entries(spec.entries).map(([key, entry]) => ({
    key,
    convert: actionConverter(entry, applies, scale),
  }));
  const record: Record<string, unknown> = {};
  return (action) => {
    for (const { key, convert } of parts) setEntry(record, key, convert((action as Fields)[key]));
    return record;
  };
}

/** What an {@link actionConverter} does, for an export. */
export function describeScaling(spec: Spec, applies = isScalable, rescales = true): Effect {
  const actions = leafSpecs(spec).flatMap(([path, leaf]) =>
    applies(leaf) ? [{ path, low: [...leaf.low], high: [...leaf.high], rescales }] : [],
  );
  return actions.length > 0 ? { actions } : {};
}

/**
 * The same environment with its actions in [−1, 1]. Each dimension is rescaled and clipped as it enters the
 * environment; the caller's action is never changed. It applies to every float action with finite bounds, also inside
 * a composite. A definition with none is returned as it is.
 */
export function rescaleActions<O extends Spec, A extends Spec>(definition: EnvDefinition<O, A>): EnvDefinition<O, A> {
  checkDefinition('rescaleActions', definition);
  const { action, agents, source } = definition;
  if (!hasScalable(action)) return definition;
  const rescaled: EnvDefinition<O, A> = {
    ...copyOfDefinition(definition),
    action: unitSpec(action) as A,
    ...(agents && { agents: unitGroups(agents) }),
    source: source && { module: import.meta.url, export: 'reopenRescaled', options: { source } },
    create(rng) {
      const env = definition.create(rng);
      const convert = actionConverter(action);
      return {
        drawing: env.drawing,
        difficulty: env.difficulty,
        peek: env.peek?.bind(env),
        reset: () => env.reset(),
        step: (unit) => env.step(convert(unit) as ActionOf<A>),
        saveState: () => env.saveState(),
        restoreState: (state) => env.restoreState(state),
        close: () => env.close(),
      };
    },
  };
  const applied = {
    name: 'rescaleActions',
    observation: definition.observation,
    describe: () => describeScaling(action),
  };
  return { ...rescaled, create: withRecipe(rescaled.create, definition, [applied]) };
}

/** The `source` of a rescaled environment. */
export async function reopenRescaled({ source }: { source: ModuleExport }): Promise<EnvDefinition> {
  return rescaleActions(await envFromSource(source));
}

function scaleArrays(where: string, spec: Spec, actions: unknown, scale: Scaling, key: Path): NdArray | Fields {
  if (spec.kind === 'composite') {
    const entries = Object.entries(spec.entries).map(([name, entry]) => {
      return [name, scaleArrays(where, entry, (actions as Fields | undefined)?.[name], scale, [...key, name])];
    });
    return Object.fromEntries(entries) as Fields;
  }
  const { shape, dtype } = spec;
  const batchRank = isNdArray(actions) ? actions.shape.length - shape.length : -1;
  if (
    !isNdArray(actions) ||
    batchRank < 0 ||
    actions.dtype !== dtype ||
    !sameShape(actions.shape.slice(batchRank), shape)
  ) {
    throw new UsageError(
      `${where}: ${formatPath(key)} is ${describeValue(actions)}; give ${describeArray(spec)}, after any batch axes.`,
    );
  }
  const result = zeros(actions.shape, dtype);
  if (isScalable(spec)) scale(spec, actions.data, result.data);
  else result.data.set(actions.data);
  return result;
}

/**
 * A copy of a batch of actions in the environment's own units, as {@link rescaleActions} would pass them on.
 *
 * @param spec - The action spec of the environment before rescaling.
 */
export function fromUnitActions<A extends Spec>(spec: A, actions: Infer<A>): Infer<A> {
  return scaleArrays('fromUnitActions', spec, actions, scaleFromUnit, [KEYS.action]) as Infer<A>;
}

/** The inverse of {@link fromUnitActions}. It does not clip, and a dimension whose bounds are equal becomes 0. */
export function toUnitActions<A extends Spec>(spec: A, actions: Infer<A>): Infer<A> {
  return scaleArrays('toUnitActions', spec, actions, scaleToUnit, [KEYS.action]) as Infer<A>;
}
