import {
  isNdArray,
  KEYS,
  UsageError,
  zeros,
  type Fields,
  type NdArray,
  type Path,
  type Spec,
  type Stateful,
  type TensorDict,
} from '@rl/tensor';
import { entryAt, leafSpecs, mapFields, statefulArrays, statefulGroup } from '@rl/tensor/internal';
import type { Effect } from './recipe.js';
import { column, columnsOf, optionalScalars, withNext } from './samples.js';
import { then } from './sequel.js';
import type { Arrays, BoundTransform, Stage, StageChanges } from './transform.js';

/** Where an observation stands in its episode. */
export class Moment {
  /** The steps that led to it. At 0 a map forgets the past. */
  declare stepCount: number;
  /** The reward that came with it. */
  declare reward: number;

  constructor() {
    this.stepCount = 0;
    this.reward = NaN;
  }
}

/** A map on the arrays that it was made for. */
export interface RunningMap {
  /** May include arrays of the input, which then pass without a copy. */
  readonly output: Arrays;
  /** Brings the output up to date with the input. */
  run(moment: Moment): void;
  readonly state?: Stateful;
}

/** A transform of observations, written once for an environment and for stored steps. */
export interface ObservationMap {
  readonly spec: Spec;
  /** Whether it reads `stepCount` for more than noticing a first step. */
  readonly counts?: boolean;
  /** How many earlier steps it depends on. Default 0. */
  readonly memory?: number;
  /** Whether it reads the reward. */
  readonly readsReward?: boolean;
  create(input: Arrays): RunningMap;
  /** Undefined if an array has no rule. */
  describe(): Effect | undefined;
}

/** Whether a row of transformed slices had all the earlier steps that it depends on. */
const HAS_HISTORY = 'hasHistory';
const NEXT_OBSERVATION = [KEYS.next, KEYS.observation];

function onEnv(name: string, map: ObservationMap, inner: Stage): StageChanges {
  const running = map.create(inner.observation);
  const moment = new Moment();
  const stepCount = zeros([], 'float64');
  const update = (): void => {
    moment.stepCount = stepCount.data[0];
    moment.reward = inner.signals.reward;
    running.run(moment);
  };
  const parts = { clock: statefulArrays(name, { stepCount }), ...(running.state && { own: running.state }) };
  return {
    observation: running.output,
    reset() {
      stepCount.data[0] = 0;
      return then(inner.reset(), update);
    },
    step(action) {
      stepCount.data[0]++;
      return then(inner.step(action), update);
    },
    state: statefulGroup(name, parts),
  };
}

const arraysOf = (spec: Spec, value: Arrays): NdArray[] =>
  leafSpecs(spec).map(([path]) => entryAt(value, path) as NdArray);

/** Takes the rows of one observation column of a batch through a map. */
class Pass {
  readonly result: Arrays;
  private readonly loads: [from: NdArray, to: NdArray][];
  private readonly stores: [from: NdArray, to: NdArray][] = [];

  constructor(
    private readonly running: RunningMap,
    inputs: readonly NdArray[],
    columns: readonly NdArray[],
    { batchShape }: TensorDict,
  ) {
    this.loads = columns.map((from, i) => [from, inputs[i]]);
    const columnFor = (entry: Arrays): Arrays => {
      if (!isNdArray(entry)) return mapFields(entry, columnFor) as Fields;
      if (inputs.includes(entry)) return columns[inputs.indexOf(entry)];
      const to = zeros([...batchShape, ...entry.shape], entry.dtype);
      this.stores.push([entry, to]);
      return to;
    };
    this.result = columnFor(running.output);
  }

  run(row: number, moment: Moment): void {
    if (this.stores.length === 0) return;
    for (const [from, { data }] of this.loads) data.set(from.data.subarray(row * data.length, (row + 1) * data.length));
    this.running.run(moment);
    this.store(row);
  }

  store(row: number): void {
    for (const [{ data }, to] of this.stores) to.data.set(data, row * data.length);
  }
}

function applyToRows(name: string, map: ObservationMap, batch: TensorDict, current: Pass, next?: Pass): void {
  const counts = map.counts ? column(name, batch, [KEYS.stepCount], [1]).data : undefined;
  const strides = optionalScalars(name, batch, [KEYS.stepsToNextObs]);
  const moment = new Moment();
  for (let row = 0; row < batch.size; row++) {
    moment.stepCount = counts?.[row] ?? 0;
    current.run(row, moment);
    moment.stepCount += strides?.[row] ?? 1;
    next?.run(row, moment);
  }
}

/** Replays each slice in order, and returns which rows had their whole history. */
function applyInTime(name: string, map: ObservationMap, batch: TensorDict, current: Pass, next?: Pass): NdArray {
  const { batchShape, size } = batch;
  if (batchShape.length < 2 || batch.has(KEYS.stepsToNextObs)) {
    throw new UsageError(
      `${name} needs consecutive single steps, as [slices, time]. Sample with slices(), or transform the environment.`,
    );
  }
  const counts = column(name, batch, [KEYS.stepCount], [1]).data;
  const rewards = map.readsReward ? column(name, batch, [KEYS.next, KEYS.reward], [1]).data : undefined;
  const earlier = optionalScalars(name, batch, [HAS_HISTORY]);
  const hasHistory = zeros([...batchShape, 1], 'bool');
  const moment = new Moment();
  for (let row = 0, start = 0, soundSince = 0; row < size; row++) {
    if (row % batchShape.at(-1)! === 0 || counts[row] !== counts[row - 1] + 1) start = soundSince = row;
    if (earlier?.[row] === 0) soundSince = row + 1;
    moment.stepCount = row - start;
    if (row > start && rewards) moment.reward = rewards[row - 1];
    // Within an episode, the previous row's next observation has already taken the map to this step.
    if (row > start && next) current.store(row);
    else current.run(row, moment);
    hasHistory.data[row] = row - soundSince >= Math.min(map.memory!, counts[row]) ? 1 : 0;
    moment.stepCount++;
    if (rewards) moment.reward = rewards[row];
    next?.run(row, moment);
  }
  return hasHistory;
}

function onSamples(name: string, spec: Spec, map: ObservationMap): (batch: TensorDict) => TensorDict {
  const input = spec.zeros();
  const inputs = arraysOf(spec, input);
  const running = map.create(input);
  return (batch) => {
    const pass = (path: Path): Pass => new Pass(running, inputs, columnsOf(name, batch, path, spec), batch);
    const current = pass([KEYS.observation]);
    const next = batch.has(NEXT_OBSERVATION) ? pass(NEXT_OBSERVATION) : undefined;
    let result = batch.with({ observation: current.result }) as TensorDict;
    if (map.memory) result = result.with({ [HAS_HISTORY]: applyInTime(name, map, batch, current, next) }) as TensorDict;
    else applyToRows(name, map, batch, current, next);
    return next ? withNext(result, { observation: next.result }) : result;
  };
}

/** A map on observations of `input`, as a transform. */
export function bindMap(name: string, input: Spec, map: ObservationMap): BoundTransform {
  return {
    specs: { observation: map.spec },
    onEnv: (inner) => onEnv(name, map, inner),
    onSamples: () => onSamples(name, input, map),
    describe: map.describe,
  };
}
