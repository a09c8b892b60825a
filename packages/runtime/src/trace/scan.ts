import type * as tf from '@tensorflow/tfjs-core';
import { keepingCarries, type NodeId } from '@rl/compiler/internal';
import { failureCarries, guardsAround } from './body-guards.js';
import { BodyVariables } from './body-variables.js';
import { Frame } from './frame.js';
import type { Recorder } from './recorder.js';

/** One step of a scan: returns the next carries, followed by its outputs. */
export type Step = (carries: tf.Tensor[], slices: tf.Tensor[]) => tf.Tensor[];

/** A scan inside a trace: `step` runs once, in a frame of its own. The variables that it assigns become more carries. */
export function traceScan(
  recorder: Recorder,
  step: Step,
  initial: tf.Tensor[],
  sequences: tf.Tensor[],
  reverse: boolean,
): tf.Tensor[] {
  const nodesOf = (tensors: readonly tf.Tensor[]): NodeId[] => tensors.map((tensor) => recorder.nodeOf(tensor));
  const tensorsOf = (nodes: readonly NodeId[]): tf.Tensor[] => nodes.map((node) => recorder.tensorOf(node));
  const around = recorder.frame;
  const frame = new Frame(around);
  const starts = nodesOf(initial);
  const current = starts.map((id) => frame.declare('variable', around.builder.nodes[id]));
  const slices = nodesOf(sequences).map((id) => frame.stepThrough(id));
  const variables = new BodyVariables(recorder, frame);
  const earlierGuards = recorder.guards.length;
  const { results, assigned } = recorder.within(variables, () => ({
    results: nodesOf(step(tensorsOf(current), tensorsOf(slices))),
    assigned: variables.settle(),
  }));

  const [length] = sequences[0].shape;
  const guards = recorder.guards.splice(earlierGuards);
  const own = starts.map((start, i) => ({ initial: start, carry: current[i], next: results[i] }));
  const failure = failureCarries(frame, guards, reverse ? length - 1 : 0, reverse ? -1 : 1);
  const carries = [...own, ...assigned, ...failure];
  const outputs = results.slice(own.length);
  const { graph, operands } = frame.body(carries, outputs);
  // The body may have added the remainders of a sequence.
  const settings = { body: keepingCarries(graph), length, sequences: frame.sequences.length, reverse };
  const finals = around.builder.scan(settings, [...carries.map((carry) => carry.initial), ...operands]);

  const ownFinals = finals.splice(0, own.length);
  for (const { variable } of assigned) variable.assign(recorder.tensorOf(finals.shift()!));
  recorder.guards.push(...guardsAround(around, guards, finals.splice(0, failure.length)));
  return tensorsOf([...ownFinals, ...finals.slice(0, outputs.length)]);
}
