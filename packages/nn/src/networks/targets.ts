import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { when, withSubstitutes } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkCount, checkNumber, checkOptions, describeArray } from '@rl/tensor/internal';
import {
  counter,
  isLayersModel,
  moduleOf,
  variableFrom,
  variablesOf,
  type Module,
  type Variables,
} from '../variables.js';
import { asNetwork, type Ensemble, type Network } from './network.js';

/** A network, any other module, or a tfjs model. */
export type HasVariables = { readonly variables: Variables } | LayersModel;

/** Moves a target network towards its online network. */
export interface TargetUpdate extends Module {
  /** Call it after each optimizer step. It works inside `compile`. */
  update(): void;
}

/**
 * A copy of a network as it is now, non-trainable state included. It always runs in evaluation mode, no gradient
 * reaches its variables, and only a {@link TargetUpdate} changes them.
 */
export function targetNetwork(online: Ensemble): Ensemble;
export function targetNetwork<Output = tf.Tensor>(online: Network<Output> | LayersModel): Network<Output>;
export function targetNetwork(online: Network<unknown> | LayersModel): Network<unknown> {
  const source = isLayersModel(online) ? asNetwork(online) : online;
  const originals = Object.entries(source.variables);
  if (originals.length === 0) throw new UsageError('targetNetwork: the network has no variables yet; build it first.');
  const copies = Object.fromEntries(originals.map(([name, v]) => [name, variableFrom(() => tf.clone(v), false)]));
  const pairs = originals.map(([name, original]) => [original, copies[name]] as const);
  return {
    ...moduleOf('a target network', copies),
    ...('size' in source && { size: source.size }),
    apply: (input, options) => withSubstitutes(pairs, () => source.apply(input, { ...options, training: false })),
  };
}

function pairsOf(where: string, online: HasVariables, target: HasVariables): [tf.Variable, tf.Variable][] {
  const [from, to] = [online, target].map((part) => Object.values(variablesOf({ part })));
  const [wanted, got] = [from, to].map((variables) => variables.map(describeArray).join(', '));
  if (wanted !== got)
    throw new UsageError(`${where}: the online variables are ${wanted}, but the target's are ${got}.`);
  return from.map((variable, i) => [variable, to[i]]);
}

/**
 * target ← target + τ·(online − target) on every update. State that is not trainable is copied.
 *
 * @param options.tau - τ, from 0 to 1. Smaller is steadier and slower.
 */
export function softUpdate(
  online: HasVariables,
  target: HasVariables,
  options: { readonly tau: number },
): TargetUpdate {
  checkOptions('softUpdate', options, ['tau']);
  const tau = checkNumber('softUpdate', 'tau', options.tau, { above: 0, max: 1 });
  const pairs = pairsOf('softUpdate', online, target);
  const update = (): void => {
    for (const [from, to] of pairs) {
      to.assign(from.trainable && tau < 1 ? tf.add(to, tf.mul(tf.sub(from, to), tau)) : tf.clone(from));
    }
  };
  return { ...moduleOf('softUpdate', {}), update: () => tf.tidy(update) };
}

/** Runs `body` on every `period`-th call, counted in `calls`. It works inside `compile`. */
export function periodically(calls: tf.Variable, period: number, body: () => void): void {
  tf.tidy(() => {
    const count = tf.add(calls, tf.scalar(1, 'int32'));
    const due = tf.greaterEqual(count, tf.scalar(period, 'int32'));
    calls.assign(tf.where(due, tf.zerosLike(count), count));
    when(due, body);
  });
}

/** target ← online on every `period`-th update. */
export function hardUpdate(
  online: HasVariables,
  target: HasVariables,
  options: { readonly period: number },
): TargetUpdate {
  checkOptions('hardUpdate', options, ['period']);
  const period = checkCount('hardUpdate', 'period', options.period);
  const pairs = pairsOf('hardUpdate', online, target);
  const calls = counter();
  return {
    ...moduleOf('hardUpdate', { calls }),
    update: () => periodically(calls, period, () => pairs.forEach(([from, to]) => to.assign(tf.clone(from)))),
  };
}
