import * as tf from '@tensorflow/tfjs-core';
import type { Program } from '@rl/compiler';
import { graphOf, simplify } from '@rl/compiler/internal';
import { RunningMoments } from '@rl/envs';
import { withVarianceFloor } from '@rl/nn/internal';
import { toTensors } from '@rl/runtime';
import { ndarray, UsageError, zeros, type NdArray, type Shape } from '@rl/tensor';
import { formatShape, sameShape } from '@rl/tensor/internal';
import type { Agents } from '../../agents/agents.js';
import { CLOCK } from '../../loops/clock.js';
import { targetPairs } from '../../loops/group-task.js';
import type { PartRegistry } from '../../model/registry.js';
import { TensorMoments } from '../../model/tensor-moments.js';
import type { EarlierRun } from '../request.js';

/* Gives a new run the weights and the observation statistics that an earlier run's policy holds by name. */

type Weights = Map<string, NdArray>;

/** The log of the standard deviation of continuous actions, which not every actor has. */
const SCALE = /(^|\/)scale\./;
/** A clone of a script has almost none, and could neither explore nor take a small step. In half the action's range. */
const LEAST_SCALE = 0.2;
/** The earlier statistics weigh as much as this many new observations, so they follow a changed game without a jump. */
const EARLIER_OBSERVATIONS = 20_000;

const byName = (program?: Program): [string, NdArray][] =>
  (program?.weights ?? []).filter(({ name }) => !name.startsWith(`${CLOCK}.`)).map(({ name, value }) => [name, value]);

/** A policy's weights, without those that only compute the `values` for a search: they are a critic's. */
function actorWeights(program: Program): [string, NdArray][] {
  const graph = graphOf(program);
  const outputs = graph.outputs.filter((_, i) => program.outputs[i][0] !== 'values');
  if (outputs.length === graph.outputs.length) return byName(program);
  const read = simplify({ ...graph, outputs }).nodes.flatMap((node) => (node.op === 'variable' ? node.index : []));
  return byName({ ...program, weights: program.weights.filter((_, i) => read.includes(i)) });
}

/** Some algorithms read images, boards and lists through the actor's own layers, and others through shared ones. */
const underOwnName = (name: string, names: readonly string[]): string =>
  [name, name.replace('actorVision', 'sharedVision'), name.replace('sharedVision', 'actorVision')].find((other) =>
    names.includes(other),
  ) ?? name;

/** The last layer of an actor that gives only means, for one that also gives scales. Those start at `logScale`. */
function withScales({ data, shape }: NdArray, logScale: NdArray | undefined): NdArray {
  const actions = shape.at(-1)!;
  const wide = zeros(shape.with(-1, 2 * actions));
  for (let at = 0; at < data.length; at += actions) wide.data.set(data.subarray(at, at + actions), 2 * at);
  if (shape.length > 1 || !logScale) return wide;
  // The inverse of the mapping biasedSoftplus.
  const raw = Array.from(logScale.data, (log) => Math.log(Math.expm1(Math.exp(log) - 0.01) / Math.expm1(0.99)));
  wide.data.set(raw, actions);
  return wide;
}

/** What carries over. A critic does so only within one algorithm, since another's values mean something else. */
function carriedWeights({ policy }: EarlierRun, isSameAlgorithm: boolean): Weights {
  const all = [...byName(policy.predictions), ...byName(policy.program)];
  if (isSameAlgorithm) return new Map(all);
  const widened = ({ data, shape }: NdArray): NdArray =>
    ndarray(
      Float32Array.from(data, (log) => Math.max(log, Math.log(LEAST_SCALE))),
      { shape },
    );
  const scales = all.filter(([name]) => SCALE.test(name)).map(([name, value]) => [name, widened(value)] as const);
  return new Map([...actorWeights(policy.program), ...scales]);
}

/** Sets each running mean and variance to what its encoder has been given. */
function seedMoments(parts: PartRegistry, weights: Weights): void {
  for (const [name, moments] of Object.entries(parts.stateful)) {
    const stored = (key: string): NdArray['data'] | undefined =>
      weights.get(`${name.replace('moments/', 'encoder.')}.${key}`)?.data;
    const [mean, remainder, variance, gain] = ['mean', 'meanRemainder', 'variance', 'gain'].map(stored);
    if (!(moments instanceof RunningMoments || moments instanceof TensorMoments) || !mean || !variance) continue;
    const { shape } = moments;
    const means = Float64Array.from(mean, (x, i) => x + (remainder ? remainder[i] + remainder[mean.length + i] : 0));
    const variances = Float64Array.from(variance, (x, i) => (gain?.[i] === 0 ? 0 : x / (gain?.[i] ?? 1) ** 2));
    const count = EARLIER_OBSERVATIONS;
    moments.restoreState({ mean: ndarray(means, { shape }), variance: ndarray(variances, { shape }), count });
  }
}

/** The run that is to take the weights. */
interface NewRun {
  readonly algorithm: string;
  readonly agents: Agents;
  readonly parts: PartRegistry;
  /** Its greedy policy. */
  readonly program: Program;
}

/** Loads an earlier run's weights. It refuses unless the two policies have the same layers. */
export function loadWeights(from: EarlierRun, { algorithm, agents, parts, program }: NewRun): void {
  const { variables } = parts;
  const names = Object.keys(variables);
  const isSameAlgorithm = from.config.algorithm === algorithm;
  const carried = carriedWeights(from, isSameAlgorithm);
  const isWithScales = (name: string, stored: Shape, own: Shape): boolean =>
    !isSameAlgorithm &&
    /(^|\/)actor0\./.test(name) &&
    agents.groups.some(({ isContinuous, actionSize }) => isContinuous && actionSize === stored.at(-1)) &&
    sameShape(stored.with(-1, 2 * stored.at(-1)!), own);
  const fitted = (name: string, value: NdArray): NdArray => {
    if (name in variables && isWithScales(name, value.shape, variables[name].shape))
      return withScales(value, carried.get(name.replace(/actor0\..*/, 'scale.logScale')));
    // Release 0.1.0 had no gain, and added a floor to each variance when it used it.
    return carried.has(name.replace(/variance$/, 'gain')) ? value : withVarianceFloor(name, value);
  };
  const weights: Weights = new Map([...carried].map(([name, x]) => [underOwnName(name, names), fitted(name, x)]));

  const fits = (name: string): boolean =>
    name in variables && weights.has(name) && sameShape(weights.get(name)!.shape, variables[name].shape);
  const policyWeights = isSameAlgorithm ? byName : actorWeights;
  const needed = [
    ...policyWeights(program).flatMap(([name]) => (variables[name]?.trainable ? name : [])),
    ...policyWeights(from.policy.program).map(([name]) => underOwnName(name, names)),
  ];
  const misfit = needed.find((name) => !SCALE.test(name) && !fits(name));
  if (misfit !== undefined) {
    const [was, is] = [weights.get(misfit), variables[misfit]].map((x) => (x ? formatShape(x.shape) : 'absent'));
    const advice = isSameAlgorithm
      ? 'Leave the options of the networks as that run had them.'
      : `Leave the options of the networks as that run had them, or train ${from.config.algorithm} again.`;
    throw new UsageError(
      `The earlier run's policy has other layers than this one of ${algorithm}: ${misfit} was ${was} and is now ${is}. ${advice}`,
    );
  }
  tf.tidy(() => {
    for (const [name, value] of weights) if (fits(name)) variables[name].assign(toTensors(value));
    for (const group of agents.groups) for (const [online, target] of targetPairs(group)) target.assign(online);
  });
  seedMoments(parts, weights);
}
