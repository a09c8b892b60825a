import { programPolicy, type Policy } from '@rl/collectors';
import { loadProgram, type Program } from '@rl/compiler';
import type { ActionOf, ObservationOf } from '@rl/envs';
import type { ValueScales } from '@rl/search';
import { composite, isNdArray, KEYS, ndarray, Rng, UsageError, zeros } from '@rl/tensor';
import type { Fields, NdArray, NestedValues, Path, Spec, State } from '@rl/tensor';
import { checkNumber, checkOptions, entryAt, formatPath, unknownName } from '@rl/tensor/internal';

/** A policy as plain data. It takes raw observations and gives actions in the environment's units. */
export interface TrainedPolicy<O extends Spec = Spec, A extends Spec = Spec> {
  readonly observation: O;
  readonly action: A;
  /**
   * From `{ observation, isFirst }` to `{ action }`, for one row. With memory, both also have `recurrentState`. One
   * that samples also reads `key`.
   */
  readonly program: Program;
  /** What computes the {@link Predictions}. An export leaves it out, and runs of release 0.1.0 have none. */
  readonly predictions?: Program;
  /** Only for a game of `defineGame`. Runs of release 0.1.0 have none. */
  readonly players?: number;
  /**
   * Only if it was trained with tree search. `program` then also gives the `logits` and `values` that `networkEvaluator`
   * of `@rl/search` reads.
   */
  readonly search?: ValueScales;
  /** What the environment's transforms did around it, for an export to repeat. Runs of release 0.1.0 have none. */
  readonly transforms?: State;
}

/** One of many agents. */
export interface AgentId {
  readonly group: string;
  /** Its number within the group. Default 0. */
  readonly index?: number;
}

/**
 * What a trained agent predicts for an observation, as the environment gives it. With memory, ask before acting on that
 * observation: a prediction reads the memory and leaves it unchanged. With many agents, name one.
 */
export interface Predictions<O extends Spec = Spec, A extends Spec = Spec> {
  /** The discounted return that the critic expects, in the environment's units of reward. */
  value(observation: ObservationOf<O>, agent?: AgentId): number;
  /** That return after each discrete action, for an algorithm that learns action values. */
  actionValues(observation: ObservationOf<O>, agent?: AgentId): number[];
  /** The probability of each discrete action, without ε-greedy exploration: Q-learning gives all to its best action. */
  probabilities(observation: ObservationOf<O>, agent?: AgentId): number[];
  /** For a stochastic policy: the log of an action's probability, or of its density in the environment's units. */
  logProbability(observation: ObservationOf<O>, action: ActionOf<A>, agent?: AgentId): number;
}

/** Acts in one episode at a time. */
export interface ActingFunction<O extends Spec = Spec, A extends Spec = Spec> extends Predictions<O, A> {
  /** From one observation, as an environment gives it, to the action that the environment takes. */
  (observation: ObservationOf<O>): ActionOf<A>;
  /** Starts a new episode: a policy with memory forgets the last one. */
  reset(): void;
}

/** Why a policy may lack each prediction. */
const NEEDS: Record<keyof Predictions, string> = {
  value: "a critic of each agent's own return",
  actionValues: "discrete actions, and a critic of each agent's action values",
  probabilities: 'one discrete action. For other actions, use logProbability',
  logProbability: 'a stochastic policy, such as that of ppo or sac',
};

/** One observation or action as a batch of one row. */
function toRow(where: string, spec: Spec, value: unknown, path: Path): NdArray | Fields {
  if (spec.kind === 'composite') {
    const entries = Object.entries(spec.entries);
    return Object.fromEntries(
      entries.map(([key, entry]) => [key, toRow(where, entry, entryAt(value, [key]), [...path, key])]),
    );
  }
  const given =
    value === undefined
      ? undefined
      : ndarray(isNdArray(value) ? value.data : (value as NestedValues), { dtype: spec.dtype });
  if (given?.data.length === spec.size && given.data.every(Number.isFinite))
    return { ...given, shape: [1, ...spec.shape] };
  throw new UsageError(`${where}: ${formatPath(path)} must be ${spec.size} finite values, as its spec is ${spec}.`);
}

function fromRow(spec: Spec, row: NdArray | Fields): unknown {
  if (spec.kind !== 'composite')
    return spec.kind === 'categorical' && spec.shape.length === 0 ? (row as NdArray).data[0] : row.data;
  return Object.fromEntries(
    Object.entries(spec.entries).map(([key, entry]) => [key, fromRow(entry, (row as Fields)[key])]),
  );
}

/** The part of an observation that a program takes. */
function partRead(observation: Spec, program: Program): Spec {
  if (observation.kind !== 'composite') return observation;
  const read = new Set(program.inputs.flatMap(([root, key]) => (root === KEYS.observation ? [key] : [])));
  return composite(Object.fromEntries(Object.entries(observation.entries).filter(([key]) => read.has(key))));
}

/** One agent's row of a prediction, which is `[agents, size]`, or with many agents a record of such by group. */
function agentRow(where: string, result: NdArray | Fields, agent: AgentId | undefined): number[] {
  if (isNdArray(result) === (agent !== undefined)) {
    const advice = agent ? 'has one agent, so name none' : 'has many agents, so name one, as in { group, index }';
    throw new UsageError(`${where}: the environment ${advice}.`);
  }
  const rows = agent ? entryAt(result, [agent.group]) : result;
  if (!isNdArray(rows)) throw new UsageError(`${where}: ${unknownName('group', agent!.group, Object.keys(result))}`);
  const [count, size] = rows.shape;
  const index = checkNumber(where, 'index', agent?.index ?? 0, { min: 0, below: count, integer: true });
  return Array.from(rows.data.subarray(index * size, (index + 1) * size));
}

/** @param episode - Gives `isFirst` and the `recurrentState` of the episode that is being played. */
function predictionsFor(policy: TrainedPolicy, episode: () => object): Predictions {
  let loaded: ReturnType<typeof loadProgram> | undefined;
  const predict = (name: keyof Predictions, seen: unknown, agent?: AgentId, taken?: unknown): number[] => {
    const { predictions: program, observation, action } = policy;
    if (!program) throw new UsageError(`${name}: this policy was saved without its critic. Train it again.`);
    if (!program.outputs.some(([key]) => key === name)) throw new UsageError(`${name} needs ${NEEDS[name]}.`);
    const input = {
      ...episode(),
      observation: toRow(name, partRead(observation, program), seen, [KEYS.observation]),
      action: name === 'logProbability' ? toRow(name, action, taken, [KEYS.action]) : action.zeros([1]),
    };
    if (name === 'logProbability') action.check(input.action, [KEYS.action]);
    loaded ??= loadProgram(program);
    return agentRow(name, loaded.run(input)[name], agent);
  };
  return {
    value: (observation, agent) => predict('value', observation, agent)[0],
    actionValues: (observation, agent) => predict('actionValues', observation, agent),
    probabilities: (observation, agent) => predict('probabilities', observation, agent),
    logProbability: (observation, action, agent) => predict('logProbability', observation, agent, action)[0],
  };
}

/**
 * A trained policy as a function, which needs no TensorFlow.js, and compiles on first use. With many agents it acts
 * for all of them, and needs no global `state`.
 *
 * @param options.seed - Decides the draws of a policy that samples, as it does in the JavaScript export. Default 0.
 */
export function actingFunction<O extends Spec, A extends Spec>(
  policy: TrainedPolicy<O, A>,
  options: { readonly seed?: number } = {},
): ActingFunction<O, A> {
  checkOptions('actingFunction', options, ['seed']);
  const rng = new Rng(options.seed ?? 0);
  let acting: Policy | undefined;
  const seen = partRead(policy.observation, policy.program);
  const inputs = { isFirst: zeros([1, 1], 'bool'), key: zeros([1, 2], 'int32'), policySteps: zeros([1, 1], 'float64') };
  let recurrentState: NdArray | undefined;
  const episode = (): { isFirst: NdArray<'bool'>; recurrentState?: NdArray } => {
    if (!acting) {
      acting = programPolicy(policy.program, { action: policy.action });
      recurrentState = acting.output.zeros([1]).recurrentState as NdArray | undefined;
    }
    return { isFirst: inputs.isFirst, recurrentState };
  };
  const reset = (): void => void (inputs.isFirst.data[0] = 1);
  const act = (observation: ObservationOf<O>): ActionOf<A> => {
    const state = episode();
    const output = acting!.output.zeros([1]) as { action: NdArray; recurrentState?: NdArray };
    const row = toRow('act', seen, observation, [KEYS.observation]) as Fields;
    inputs.key.data.set([rng.bits(), rng.bits()]);
    acting!.act({ observation: row, ...inputs, ...state }, output);
    recurrentState = output.recurrentState;
    inputs.isFirst.data[0] = 0;
    return fromRow(policy.action, output.action) as ActionOf<A>;
  };
  reset();
  return Object.assign(act, { reset }, predictionsFor(policy, episode));
}
