import type { ActionOf, Drawing, DrawingOptions, Env, ObservationOf, StepResult } from '@rl/envs';
import { drawingOf } from '@rl/envs/internal';
import { isNdArray, UsageError, zeros } from '@rl/tensor';
import type { Fields, NdArray, Path, Rng, Spec, State, Stateful, TypedArray } from '@rl/tensor';
import { entryAt, leavesOf, mapFields, statefulArrays, StateReader } from '@rl/tensor/internal';
import { firstKey } from './draws.js';
import { copyOfArrays, type InstanceCode } from './instance-code.js';

type Arrays = NdArray | Fields;

const leaves = (arrays: Arrays): [Path, NdArray][] => (isNdArray(arrays) ? [[[], arrays]] : leavesOf(arrays));

const flatData = (arrays: Arrays): unknown => (isNdArray(arrays) ? arrays.data : mapFields(arrays, ({ data }) => data));

/** Below this many elements, a loop is quicker than a call of `set`. */
const LONG_ARRAY = 12;

function copy(from: ArrayLike<number>, to: TypedArray): void {
  if (to.length >= LONG_ARRAY) to.set(from);
  else for (let i = 0; i < to.length; i++) to[i] = from[i];
}

/** A function that copies each array of `from` to the one under the same key of `to`. */
function copier(from: Arrays, to: Arrays): () => void {
  const targets = leaves(to).map(([, { data }]) => data);
  const sources = leaves(to).map(([path]) => (entryAt(from, path) as NdArray).data);
  return () => {
    for (let i = 0; i < targets.length; i++) copy(sources[i], targets[i]);
  };
}

/** One environment that follows tensor rules. It keeps its own state, and lends that to the shared code for each call. */
export class TensorInstance<O extends Spec, A extends Spec> implements Env<O, A> {
  readonly drawing: Drawing | undefined;
  private readonly id: string | null;
  /** The key of the next reset. */
  private readonly nextEpisode = zeros([2], 'int32');
  /** The key of the latest reset or step. */
  private readonly key = zeros([2], 'int32');
  private readonly arrays: Stateful;
  private readonly actions: [Path, NdArray][];
  private readonly infoNames: string[];
  private readonly lendState: () => void;
  private readonly takeStarted: () => void;
  private readonly takeStepped: () => void;
  private readonly result: { -readonly [K in keyof StepResult<O>]: StepResult<O>[K] };
  private readonly info: Record<string, number> | undefined;
  private isRunning = false;

  constructor(
    private readonly code: InstanceCode,
    rng: Rng,
    { id, drawing }: { readonly id?: string; readonly drawing?: DrawingOptions<unknown> },
  ) {
    const own = copyOfArrays(code.started);
    const { nextEpisode, key } = this;
    nextEpisode.data.set(firstKey(rng));
    this.id = id ?? null;
    this.arrays = statefulArrays(id ?? 'an environment', { nextEpisode, key, state: own.state });
    const row = flatData(own.state);
    this.drawing = drawing && drawingOf(drawing, () => (this.isRunning ? row : undefined));
    this.actions = leaves(code.input.action);
    this.lendState = copier(own.state, code.input.state);
    this.takeStarted = copier(code.started, own);
    this.takeStepped = copier(code.stepped, own);
    this.infoNames = Object.keys(code.stepped.info);
    this.info = this.infoNames.length > 0 ? Object.fromEntries(this.infoNames.map((name) => [name, 0])) : undefined;
    const observation = flatData(own.observation) as ObservationOf<O>;
    this.result = { observation, reward: NaN, terminated: false, truncated: false, info: this.info };
  }

  reset(): ObservationOf<O> {
    const { code, key, nextEpisode } = this;
    copy(nextEpisode.data, key.data);
    nextEpisode.data[0]++;
    copy(key.data, code.input.key.data);
    code.reset();
    this.takeStarted();
    this.isRunning = true;
    return this.result.observation;
  }

  step(action: ActionOf<A>): StepResult<O> {
    if (!this.isRunning) throw new UsageError('Call reset() before the first step().');
    const { code, key, actions, result, info, infoNames } = this;
    for (let i = 0; i < actions.length; i++) {
      const value = entryAt(action, actions[i][0]);
      const { data } = actions[i][1];
      if (typeof value === 'number') data[0] = value;
      else copy(value as TypedArray, data);
    }
    key.data[1]++;
    copy(key.data, code.input.key.data);
    this.lendState();
    code.step();
    this.takeStepped();
    const { stepped } = code;
    result.reward = stepped.reward.data[0];
    result.terminated = stepped.terminated.data[0] === 1;
    result.truncated = stepped.truncated.data[0] === 1;
    for (let i = 0; i < infoNames.length; i++) info![infoNames[i]] = stepped.info[infoNames[i]].data[0];
    return result;
  }

  close(): void {
    this.isRunning = false;
  }

  saveState(): State {
    return { id: this.id, isRunning: this.isRunning, arrays: this.arrays.saveState() };
  }

  restoreState(state: State): void {
    const saved = new StateReader(this.id ?? 'an environment', state, ['id', 'isRunning', 'arrays']);
    saved.expect('id', this.id);
    const isRunning = saved.boolean('isRunning');
    this.arrays.restoreState(saved.record('arrays'));
    this.isRunning = isRunning;
  }
}
