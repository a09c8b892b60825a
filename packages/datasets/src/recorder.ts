import { isNdArray, KEYS, ndarray, UsageError } from '@rl/tensor';
import type { DType, LeafSpec, NdArray, NestedValues, Path, Shape, Spec, TypedArray } from '@rl/tensor';
import {
  bytesOf,
  checkLimit,
  describeGiven,
  entryAt,
  formatPath,
  isSpec,
  leafSpecs,
  messageOf,
} from '@rl/tensor/internal';
import { zipSync } from 'fflate';
import { npyHeader } from './npy-header.js';
import { checkKeys, encodeSpecs, SPECS_MEMBER, type RecordedSpecs } from './recorded-specs.js';

/** What followed an action. An environment's `step` returns this. */
export interface RecordedOutcome {
  readonly observation: unknown;
  readonly reward: number;
  /** The game itself ended, by success or by failure. */
  readonly terminated: boolean;
  /** The episode was cut off while the game went on. Default false. */
  readonly truncated?: boolean;
}

/** Keeps the steps of one player in memory. Made by {@link playRecorder}. */
export interface PlayRecorder {
  /** The steps so far, and the episodes that have any. */
  readonly steps: number;
  readonly episodes: number;
  /** Starts an episode at its first observation. One that is still running counts as truncated. */
  begin(observation: unknown): void;
  /** Adds a step. Values are copied, and a continuous action is clipped to its bounds. A bad step changes nothing. */
  step(action: unknown, outcome: RecordedOutcome): void;
  /** All the steps so far, as the contents of an `.npz` file that `openDataset` reads. Recording can go on. */
  toNpz(): Uint8Array<ArrayBuffer>;
}

/** An observation or an action: a flat array for each leaf of its spec. */
type Leaves = readonly TypedArray[];

interface Step {
  readonly observation: Leaves;
  readonly action: Leaves;
  readonly next: Leaves;
  readonly reward: number;
  readonly terminated: boolean;
  readonly truncated: boolean;
  readonly isFirst: boolean;
}

const WHERE = 'playRecorder';
/** A fixed date, so that the same play gives the same bytes. */
const ZIP_DATE = '1980-01-02T00:00';
/** Well within the 32 bits of a zip file's sizes. */
const MOST_BYTES = 2 ** 31;

function copyOf(spec: LeafSpec, given: unknown, key: Path): NdArray {
  try {
    const array = ndarray((isNdArray(given) ? given.data : given) as NestedValues, {
      shape: spec.shape,
      dtype: spec.dtype,
    });
    if (array.data.every(Number.isFinite)) return array;
    throw new Error('Every number must be finite.');
  } catch (cause) {
    const why = messageOf(cause).replace(/^ndarray: /, '');
    throw new UsageError(`${WHERE}: ${formatPath(key)} does not fit its spec, ${spec}. ${why}`, { cause });
  }
}

/** A function that checks and copies the values of a spec. */
function copier(spec: Spec, name: 'observation' | 'action'): (value: unknown) => Leaves {
  const leaves = leafSpecs(spec);
  return (value) =>
    leaves.map(([path, leaf]) => {
      const key = [name, ...path];
      const array = copyOf(leaf, entryAt(value, path), key);
      if (leaf.kind !== 'bounded') leaf.check(array, key);
      return leaf.kind === 'bounded' && name === 'action' ? leaf.project(array).data : array.data;
    });
}

function npyFile(dtype: DType, shape: Shape, rows: readonly TypedArray[]): Uint8Array {
  const header = npyHeader(dtype, shape);
  const rowBytes = rows[0].byteLength;
  const file = new Uint8Array(header.length + rows.length * rowBytes);
  file.set(header);
  rows.forEach((row, i) => file.set(bytesOf(row), header.length + i * rowBytes));
  return file;
}

/** D4RL's arrays, and the specs. */
function npzMembers(specs: RecordedSpecs, steps: readonly Step[]): Map<string, Uint8Array> {
  const count = steps.length;
  const values = (name: string, spec: Spec, key: 'observation' | 'action' | 'next'): [string, Uint8Array][] =>
    leafSpecs(spec, [name]).map(([path, { dtype, shape }], i) => {
      const rows = steps.map((step) => step[key][i]);
      return [`${path.join('/')}.npy`, npyFile(dtype, [count, ...shape], rows)];
    });
  const flags = (isSet: (step: Step, i: number) => boolean): Uint8Array =>
    npyFile('bool', [count], [Uint8Array.from(steps, (step, i) => Number(isSet(step, i)))]);
  const isLast = (i: number): boolean => steps[i + 1]?.isFirst ?? true;
  return new Map([
    ...values('observations', specs.observation, 'observation'),
    ...values('actions', specs.action, 'action'),
    ...values('next_observations', specs.observation, 'next'),
    ['rewards.npy', npyFile('float32', [count], [Float32Array.from(steps, ({ reward }) => reward)])],
    ['terminals.npy', flags(({ terminated }) => terminated)],
    ['timeouts.npy', flags(({ terminated, truncated }, i) => truncated || (!terminated && isLast(i)))],
    [SPECS_MEMBER, encodeSpecs(specs)],
  ]);
}

/**
 * Records play, such as a person's, as a dataset. It needs no Node, and so also runs in a page.
 *
 * @param env - The environment's definition, or just its specs.
 * @example
 * const recorder = playRecorder(env);
 * recorder.begin(game.reset());
 * recorder.step(action, game.step(action));
 * const bytes = recorder.toNpz();
 */
export function playRecorder(env: {
  readonly observation: Spec;
  readonly action: Spec;
  readonly id?: string;
}): PlayRecorder {
  if (!isSpec(env?.observation) || !isSpec(env.action))
    throw new UsageError(`${WHERE}: give what defineEnv() returns, or its specs as { observation, action }.`);
  if ('agents' in env && env.agents)
    throw new UsageError(`${WHERE}: a dataset has one reward a step, so it cannot hold many agents.`);
  const specs = { observation: env.observation, action: env.action, envId: env.id };
  checkKeys(WHERE, specs.observation, ['observation']);
  checkKeys(WHERE, specs.action, ['action']);
  const copyObservation = copier(specs.observation, 'observation');
  const copyAction = copier(specs.action, 'action');
  const maskAt = leafSpecs(specs.observation).findIndex(([path]) => path.join('/') === KEYS.actionMask);
  const steps: Step[] = [];
  let episodes = 0;
  let now: Pick<Step, 'observation' | 'isFirst'> | undefined;

  return {
    get steps() {
      return steps.length;
    },
    get episodes() {
      return episodes;
    },
    begin(observation) {
      now = { observation: copyObservation(observation), isFirst: true };
    },
    step(given, outcome) {
      if (!now) throw new UsageError(`${WHERE}: no episode is running. Call begin(observation) at the start of each.`);
      const { reward, terminated, truncated = false } = outcome ?? {};
      const isReward = typeof reward === 'number' && Number.isFinite(Math.fround(reward));
      if (!isReward || typeof terminated !== 'boolean' || typeof truncated !== 'boolean') {
        const got = 'then' in Object(outcome) ? 'a promise' : describeGiven({ reward, terminated });
        throw new UsageError(`${WHERE}: step takes an action and { observation, reward, terminated }; got ${got}.`);
      }
      const action = copyAction(given);
      if (
        specs.action.kind === 'categorical' &&
        action[0].length === 1 &&
        now.observation[maskAt]?.[action[0][0]] === 0
      )
        throw new UsageError(`${WHERE}: the ${KEYS.actionMask} forbids the action ${action[0][0]}.`);
      const next = copyObservation(outcome.observation);
      steps.push({ ...now, action, next, reward, terminated, truncated });
      episodes += Number(now.isFirst);
      now = terminated || truncated ? undefined : { observation: next, isFirst: false };
    },
    toNpz() {
      if (steps.length === 0) throw new UsageError(`${WHERE}: no step has been recorded yet.`);
      const { observation, action, next } = steps[0];
      const stepBytes = [...observation, ...action, ...next].reduce((sum, leaf) => sum + leaf.byteLength, 0);
      checkLimit('The number of bytes in an .npz file', steps.length * stepBytes, MOST_BYTES, 'Record less.');
      return zipSync(Object.fromEntries(npzMembers(specs, steps)), { mtime: ZIP_DATE }) as Uint8Array<ArrayBuffer>;
    },
  };
}
