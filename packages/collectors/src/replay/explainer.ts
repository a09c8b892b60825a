import { loadProgram, type Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { flatValues, plainNumber } from '@rl/envs/internal';
import { namedValues, REPLAY_LIMITS, type Decision, type NamedValues } from '@rl/envs/replay';
import { actionKind, isNdArray, KEYS, type Fields, type Path, type Spec } from '@rl/tensor';
import { elementCategoryCounts, entryAt, leafSpecs, treeFrom } from '@rl/tensor/internal';
import type { PolicyInput } from '../policy.js';

/** Says what each agent did in a step, and what its networks made of that moment. */
export interface Explainer extends Disposable {
  /**
   * @param input - What the policy read, as a batch of one row. A policy with memory needs its `recurrentState` from
   * before it acted.
   * @param action - As an instance takes it, or as a batch of one row.
   */
  decisions(input: Pick<PolicyInput, 'observation' | 'isFirst' | 'recurrentState'>, action: unknown): Decision[];
  /** Frees the program. It may be called twice. */
  close(): void;
}

/** One agent. Its values are row `index` of the `count` in each array below `root`. */
interface Seat {
  readonly root: Path;
  readonly index: number;
  readonly count: number;
  readonly action: Spec;
}

function seatsOf({ agents, action }: EnvDefinition): Seat[] {
  if (!agents) return [{ root: [], index: 0, count: 1, action }];
  return Object.entries(agents)
    .flatMap(([name, { count, action }]) =>
      Array.from({ length: count }, (_, index) => ({ root: [name], index, count, action })),
    )
    .slice(0, REPLAY_LIMITS.entries);
}

function rowAt(tree: unknown, path: Path, { index, count }: Seat): number[] | undefined {
  const array = entryAt(tree, path);
  if (array === undefined) return undefined;
  const values = flatValues(array);
  const size = values.length / count;
  const row: number[] = [];
  for (let i = index * size; i < (index + 1) * size; i++) row.push(values[i]);
  return row;
}

function ownAction(action: unknown, seat: Seat): unknown {
  const rows = leafSpecs(seat.action).map(([path]) => [path, rowAt(action, [...seat.root, ...path], seat)] as const);
  return seat.action.kind === 'composite' ? treeFrom(rows) : rows[0][1];
}

function withoutUndefined<T extends object>(entries: T): T {
  const known = {} as T;
  for (const key in entries) if (entries[key] !== undefined) known[key] = entries[key];
  return known;
}

/** Each discrete element of an action with its share of the probabilities, and then the floats. */
function partsOf(
  spec: Spec,
  taken: readonly NamedValues[],
  probabilities: number[],
  floats: object,
): Decision['parts'] {
  const leaves = leafSpecs(spec).map(([, leaf]) => leaf);
  const counts = leaves.map((leaf) =>
    leaf.kind === 'binary' ? Array<number>(leaf.size).fill(2) : elementCategoryCounts(leaf),
  );
  const choices = taken.flatMap(({ name, values }, i) =>
    (counts[i] ?? []).map((count, element) => ({
      action: [{ name: values.length > 1 ? `${name}[${element}]` : name, shape: [], values: [values[element]] }],
      probabilities: probabilities.splice(0, count),
    })),
  );
  const amounts = taken.filter((_, i) => !counts[i]);
  return [...choices, ...(amounts.length > 0 ? [{ action: amounts, ...floats }] : [])].slice(0, REPLAY_LIMITS.entries);
}

function decisionOf(seat: Seat, observation: unknown, action: unknown, predicted: Fields | undefined): Decision {
  const { root, index } = seat;
  const shown = (name: string): number[] | undefined => {
    const row = rowAt(predicted, [name, ...root], seat);
    return row && row.length <= REPLAY_LIMITS.values && row.every(Number.isFinite) ? row.map(plainNumber) : undefined;
  };
  const isChoice = actionKind(seat.action) === 'discrete';
  const mask = isChoice ? rowAt(observation, [...root, KEYS.actionMask], seat) : undefined;
  const taken = namedValues(seat.action, ownAction(action, seat));
  const floats = withoutUndefined({ mean: shown('actionMean'), spread: shown('actionSpread') });
  const ofParts = shown('partProbabilities');
  return withoutUndefined({
    agent: root.length > 0 ? `${root[0]} ${index}`.slice(-REPLAY_LIMITS.text) : undefined,
    action: taken,
    legal: mask && mask.length <= REPLAY_LIMITS.values ? mask.map(Boolean) : undefined,
    // Of any other action, these would be for combinations of its parts.
    ...(isChoice && { probabilities: shown('probabilities'), actionValues: shown('actionValues') }),
    ...(ofParts ? { parts: partsOf(seat.action, taken, ofParts, floats) } : floats),
    value: shown('value')?.[0],
  });
}

/**
 * Explains the steps of a trained policy in an environment, without TensorFlow.js. Without `predictions`, a decision
 * holds only the action, and which ones were legal.
 */
export function explainer(env: EnvDefinition, { predictions }: { readonly predictions?: Program } = {}): Explainer {
  // WebAssembly compiles at once, and one row at a time is little work.
  const loaded = predictions && loadProgram(predictions, { runtime: 'wasm' });
  const seats = seatsOf(env);
  // Only the log-probability reads the action, and that is not shown.
  const noAction = env.action.zeros([1]);
  let predicted: Fields | undefined;
  const close = (): void => loaded?.close();
  return {
    decisions({ observation, isFirst, recurrentState }, action) {
      const input = { observation, isFirst, action: noAction, ...(recurrentState && { recurrentState }) };
      predicted = loaded?.run(input, predicted);
      const isPresent = (seat: Seat): boolean =>
        isNdArray(observation) || rowAt(observation, [KEYS.agentPresent, ...seat.root], seat)?.[0] !== 0;
      return seats.filter(isPresent).map((seat) => decisionOf(seat, observation, action, predicted));
    },
    close,
    [Symbol.dispose]: close,
  };
}
