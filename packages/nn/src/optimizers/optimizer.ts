import * as tf from '@tensorflow/tfjs-core';
import { guardFinite } from '@rl/runtime';
import { option, schema, UsageError, type OptionValues, type Schedule } from '@rl/tensor';
import { tensorAt } from '../schedules.js';
import { advance, counter, defineModule, newVariable, variablesOf, type Module, type Parts } from '../variables.js';
import { clipGradientNorm, gradientNorm, type Gradients } from './clipping.js';

/** The options that all optimizers have. */
export interface OptimizerOptions {
  /** A schedule counts this optimizer's steps. */
  readonly learningRate: number | Schedule;
  /** Default 0, and 0.01 for AdamW. */
  readonly weightDecay?: number;
  /** Scales the gradients down when their joint L2 norm is above this. Default: no limit. */
  readonly maxGradientNorm?: number;
}

export const OPTIMIZER_OPTIONS = {
  learningRate: schema.schedule({ min: 0 }),
  weightDecay: option(schema.nonNegative, 0),
  maxGradientNorm: schema.optional(schema.positive),
};

/** A loss at the present weights: the sum of its terms, and its metrics. All are scalars. */
export type Evaluation = { readonly loss: tf.Tensor; readonly metrics: Readonly<Record<string, tf.Tensor>> };

/** Changes variables along their gradients. Its own `variables` are its state, keyed by the names of theirs. */
export interface Optimizer extends Module {
  /** The trainable variables that it was given. */
  readonly trains: tf.Variable[];
  /**
   * Takes one step, eagerly or inside `compile`. Gradients of other variables are ignored, and a variable without one
   * stays as it is. If one is not finite, it throws a `GuardError` and nothing changes.
   *
   * @param evaluate - Computes the loss again on the same batch, for an optimizer that searches along a line or needs
   *   second derivatives. A `learner` always passes it.
   * @returns The joint L2 norm of the gradients before clipping.
   */
  step(gradients: Gradients, evaluate?: () => Evaluation): tf.Tensor;
}

/** What makes one optimizer differ from another. */
export interface Rule<Slot extends string> {
  /** The state that each variable has. It starts at zero. */
  readonly slots: readonly Slot[];
  /** Shrink the weights directly, instead of adding the decay to the gradient. */
  readonly decoupledDecay?: boolean;
  /** For step number `t`, from 1: a function that updates a variable's slots and returns its direction of descent. */
  prepare(t: tf.Tensor): (gradient: tf.Tensor, slots: Record<Slot, tf.Variable>) => tf.Tensor;
}

/** slot ← decay·slot + weight·value. Returns the new value. */
export function blend(slot: tf.Variable, decay: number, value: tf.Tensor, weight = 1 - decay): tf.Tensor {
  const next = tf.add(tf.mul(slot, decay), tf.mul(value, weight));
  slot.assign(next);
  return next;
}

/** The variables that an optimizer trains, with their names. There must be one. */
export function trainableVariables(name: string, parts: Parts): [string, tf.Variable][] {
  const trainable = Object.entries(variablesOf(parts, name)).filter(([, variable]) => variable.trainable);
  if (trainable.length === 0) {
    throw new UsageError(
      `${name}: there is no trainable variable among its parts. Give them by name, such as { critic }. ` +
        'A network made from a plain function has none, unless defineNetwork lists them.',
    );
  }
  return trainable;
}

/** @param rules - The rule of all variables, or a function that gives each one's. */
export function optimizer<Slot extends string>(
  name: string,
  parts: Parts,
  { learningRate, weightDecay, maxGradientNorm }: OptionValues<typeof OPTIMIZER_OPTIONS>,
  rules: Rule<Slot> | ((variable: tf.Variable) => Rule<Slot>),
): Optimizer {
  const trainable = trainableVariables(name, parts);
  const steps = counter();
  const entries = trainable.map(([key, variable]) => {
    const rule = typeof rules === 'function' ? rules(variable) : rules;
    const slots = rule.slots.map((slot) => [slot, newVariable(() => tf.zeros(variable.shape), false)]);
    return { key, variable, rule, slots: Object.fromEntries(slots) as Record<Slot, tf.Variable> };
  });

  const step = (all: Gradients): tf.Tensor => {
    const active = entries.filter(({ variable }) => all[variable.name]);
    if (active.length === 0) {
      const advice = 'A term of the loss must depend on them, and gradients are keyed as by tf.variableGrads.';
      throw new UsageError(`${name}: no variable of ${Object.keys(parts).join(', ')} has a gradient. ${advice}`);
    }
    const own = Object.fromEntries(active.map(({ variable }) => [variable.name, all[variable.name]]));
    const { gradients, norm } =
      maxGradientNorm === undefined
        ? { gradients: own, norm: gradientNorm(own) }
        : clipGradientNorm(own, maxGradientNorm);
    guardFinite(norm, `The gradient of ${Object.keys(parts).join(', ')}`);

    const rate = tensorAt(learningRate, steps);
    const t = tf.cast(advance(steps), 'float32');
    const directions = new Map([...new Set(active.map(({ rule }) => rule))].map((rule) => [rule, rule.prepare(t)]));
    for (const { variable, rule, slots } of active) {
      const direction = directions.get(rule)!;
      const coupled = weightDecay > 0 && !rule.decoupledDecay;
      const gradient = coupled
        ? tf.add(gradients[variable.name], tf.mul(variable, weightDecay))
        : gradients[variable.name];
      const start = weightDecay > 0 && !coupled ? tf.mul(variable, tf.sub(1, tf.mul(rate, weightDecay))) : variable;
      variable.assign(tf.sub(start, tf.mul(rate, direction(gradient, slots))));
    }
    return norm;
  };

  const state = Object.fromEntries(entries.map(({ key, slots }) => [key, { variables: slots }]));
  return {
    ...defineModule(name, { ...variablesOf(state), steps }),
    trains: entries.map(({ variable }) => variable),
    step: (gradients) => tf.tidy(() => step(gradients)),
  };
}
