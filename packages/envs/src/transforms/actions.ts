import {
  KEYS,
  parseOptions,
  UsageError,
  type BoundedSpec,
  type Fields,
  type NdArray,
  type Spec,
  type TensorDict,
} from '@rl/tensor';
import { leafSpecs } from '@rl/tensor/internal';
import { actionConverter, describeScaling, toUnitActions, unitSpec, type Scaling } from '../rescale-actions.js';
import { columnsOf } from './samples.js';
import { travelling, type Arrays, type Transform } from './transform.js';

/** Changes the actions of a batch, once they are known to fit their spec. */
function onActions(
  name: string,
  spec: Spec,
  change: (actions: NdArray & Fields) => Arrays,
): (batch: TensorDict) => TensorDict {
  return (batch) => {
    columnsOf(name, batch, [KEYS.action], spec);
    return batch.with({ action: change(batch.fields.action as NdArray & Fields) }) as TensorDict;
  };
}

/**
 * `rescaleActions` as a transform: float actions with finite bounds are given in [−1, 1], and are rescaled and clipped
 * on their way in. On samples it turns the environment's units into those.
 */
export function unitActions(options: Record<string, never> = {}): Transform {
  const name = 'unitActions';
  parseOptions(name, {}, options);
  return travelling(import.meta.url, name, options, ({ action }) => ({
    specs: { action: unitSpec(action) },
    describe: () => describeScaling(action),
    onEnv(inner) {
      const convert = actionConverter(action);
      return { step: (unit) => inner.step(convert(unit)) };
    },
    onSamples: () => onActions(name, action, (actions) => toUnitActions(action, actions)),
  }));
}

const isBounded = (spec: Spec): spec is BoundedSpec => spec.kind === 'bounded';

const clip: Scaling = ({ low, high }, from, to) => {
  for (let i = 0; i < from.length; i++) to[i] = Math.min(Math.max(from[i], low[i]), high[i]);
};

/** Clips actions to their bounds on their way in. The caller's action, which is the one stored, stays as it was. */
export function clipActions(options: Record<string, never> = {}): Transform {
  const name = 'clipActions';
  parseOptions(name, {}, options);
  return travelling(import.meta.url, name, options, ({ action }) => {
    if (!leafSpecs(action).some(([, leaf]) => isBounded(leaf)))
      throw new UsageError(`${name}: the action ${action} has no bounds.`);
    return {
      specs: {},
      describe: () => describeScaling(action, isBounded, false),
      onEnv(inner) {
        const convert = actionConverter(action, isBounded, clip);
        return { step: (given) => inner.step(convert(given)) };
      },
      onSamples: () => onActions(name, action, (actions) => action.project(actions, [KEYS.action])),
    };
  });
}
