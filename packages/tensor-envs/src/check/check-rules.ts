import * as tf from '@tensorflow/tfjs-core';
import { isPromise, isValueProblem, quietly, ValueProblem } from '@rl/envs/internal';
import { keyedRng, traceShapes, type TensorRng, type Tensors } from '@rl/runtime';
import { KEYS, zeros, type Shape, type Spec } from '@rl/tensor';
import { formatPath, messageOf } from '@rl/tensor/internal';
import type { SpecTensors, TensorRules } from '../rules.js';
import { mapTensors, rowsOfSpec } from '../trees.js';
import { BranchFinder } from './branches.js';
import { firstStateMismatch, specMismatch, stepMismatch, type Mismatch } from './mismatches.js';
import { at, callsOf } from './places.js';
import { BRANCH_ADVICE, Watcher } from './watcher.js';

/** Rules to be checked. */
export interface Subject {
  readonly rules: TensorRules;
  readonly observation: Spec;
  readonly action: Spec;
  /** The calls that led to the definition: the place of a mistake that has no line of its own. */
  readonly definedAt: Error;
}

/** The environments in the check: a prime, so that their axis can be told from every other. */
const COUNT = 211;

/** A rule without any of these cannot have branched on an action that it never gave to an op. */
const BRANCHING = /\b(if|switch|while)\b|\?|[=!]=|&&|\|\||\[/;

/** A generator that refuses a draw which the environments would share. */
function rowwiseRng(rule: string, keys: tf.Tensor): TensorRng {
  const rng = keyedRng(keys);
  const checked = (law: keyof TensorRng): TensorRng['normal'] => {
    const draw = (shape: Shape, ...more: unknown[]): tf.Tensor => {
      if (Array.isArray(shape) && shape[0] === COUNT && more.length === 0) return rng[law](shape);
      throw new ValueProblem(
        [],
        `${rule} calls rng.${law} wrongly${at(callsOf(draw))}. It takes only a shape, which starts with the number of ` +
          `environments, as in rng.${law}([count]) or rng.${law}([count, 2]). Scale its result with tf.mul and tf.add`,
      );
    };
    return draw;
  };
  return { normal: checked('normal'), uniform: checked('uniform') };
}

/** Runs `body`, and names the rule and the line in whatever it throws. */
function blaming<T>(rule: string, body: () => T): T {
  try {
    return body();
  } catch (error) {
    if (isValueProblem(error)) throw error;
    throw new ValueProblem([], `${rule} threw "${messageOf(error)}"${at(error)}`);
  }
}

/** Traces the rules, without computing anything, and throws a `ValueProblem` with the place and fix of a mistake. */
export function checkRules({ rules, observation, action, definedAt }: Subject): { stateSize: number } {
  let stateSize = 0;
  const watcher = new Watcher(COUNT);
  const inDefinition = at(definedAt) && ` (in the environment defined${at(definedAt)})`;

  /** Calls a rule, and refuses what it does wrong or gives wrong. */
  function call<Inputs extends object, T>(
    rule: string,
    inputs: Inputs,
    body: (inputs: Inputs) => T,
    judge: (result: T) => Mismatch | undefined,
  ): T {
    const result = blaming(rule, () => watcher.watch(rule, () => body(mapTensors(inputs, (tensor) => tensor))));
    if (isPromise(result)) {
      void quietly(result);
      throw new ValueProblem([], `${rule}${inDefinition} is async, as if to read a tensor's values. ${BRANCH_ADVICE}`);
    }
    const mismatch = judge(result);
    if (mismatch) {
      const made = mismatch.tensor && at(watcher.origin(mismatch.tensor));
      throw new ValueProblem([], `In ${rule}${made || inDefinition}, ${mismatch.text}`);
    }
    blaming(rule, () => refuseBranches(rule, inputs, body));
    return result;
  }

  function refuseBranches<Inputs extends object>(
    rule: string,
    inputs: Inputs,
    body: (inputs: Inputs) => unknown,
  ): void {
    const finder = new BranchFinder(body, inputs);
    if (!finder.isRepeatable()) {
      throw new ValueProblem(
        [],
        `${rule}${inDefinition} does something else each time it is called, as if it read the clock or changed a ` +
          'variable outside itself. It is traced once, so keep everything that changes in the state',
      );
    }
    const refuse = (what: string): never => {
      const cause = 'To if, ?:, &&, || and !, a tensor is always true';
      throw new ValueProblem([], `${rule} branches in JavaScript on ${what}. ${cause}. ${BRANCH_ADVICE}`);
    };
    mapTensors(inputs, (tensor, path) => {
      if (tensor.dtype === 'bool' && finder.branchesOn(tensor)) refuse(`${formatPath(path)}${inDefinition}`);
    });
    const condition = finder.conditions.find(({ suspect }) => finder.branchesOn(suspect));
    if (condition) refuse(`the condition that it computes${at(condition.calls)}`);
  }

  function trace(input: { keys: tf.Tensor; action: Tensors }): void {
    const first = call(
      'reset',
      {},
      () => rules.reset(rowwiseRng('reset', input.keys), COUNT),
      (state) => firstStateMismatch(state, ['state'], COUNT),
    );
    mapTensors(first, ({ size }) => (stateSize += size / COUNT));
    // As in a run, no part of the state may be a constant whose values can be read.
    const unknown = tf.equal(tf.sum(input.keys), tf.scalar(0, 'int32'));
    const state = mapTensors(first, (x) => tf.where(unknown, x, tf.onesLike(x)));
    call(
      'observe',
      { state },
      (given) => rules.observe(given.state),
      (result) => specMismatch(observation, result, [KEYS.observation], COUNT),
    );
    mapTensors(input.action, (tensor) => watcher.follow(tensor));
    const result = call(
      'step',
      { state, action: input.action as SpecTensors<Spec> },
      (given) => rules.step(given.state, given.action, rowwiseRng('step', input.keys), COUNT),
      (result) => stepMismatch(first, result, COUNT),
    );
    const returned = new Set<tf.Tensor>();
    for (const part of Object.values(result)) mapTensors(part ?? {}, (tensor) => returned.add(tensor));
    mapTensors(input.action, (tensor, path) => {
      if (watcher.isUsed(tensor) || returned.has(tensor) || !BRANCHING.test(String(rules.step))) return;
      throw new ValueProblem(
        [],
        `step${inDefinition} gives ${formatPath([KEYS.action, ...path])} to no op. It is a tensor, so ` +
          `action === 1 is never true and action[0] is undefined. ${BRANCH_ADVICE}`,
      );
    });
  }

  traceShapes(trace, { keys: zeros([COUNT, 2], 'int32'), action: rowsOfSpec(action, COUNT) });
  return { stateSize };
}
