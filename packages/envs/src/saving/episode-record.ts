import { ndarray, UsageError, type NdArray, type Rng, type Spec } from '@rl/tensor';
import { allocate, isRecord, wordsOfRng } from '@rl/tensor/internal';
import { fingerprint, objectsIn } from './fingerprint.js';
import { isPlainData } from './user-state.js';

/*
 * A state that is not plain data cannot be copied: its classes, #private fields and closures are out of reach. It is
 * made again by replaying its episode. Since a state may stop being plain at any step, every episode is recorded.
 */

/** One MiB for each instance, at most. */
const MOST_NUMBERS = 2 ** 17;
const FIRST_CAPACITY = 256;
/** Where the sum of the rewards is saved. What was written follows it. */
const RETURN = 0;

/** Which record first saw each object of an observation. */
const observers = new WeakMap<object, EpisodeRecord>();

/** What replaying an episode takes, as a list of numbers, and what the replay must arrive at. */
export class EpisodeRecord {
  /** Why the present episode cannot be replayed, if it cannot. */
  gap: string | undefined = 'no episode has begun';
  private numbers = new Float64Array(FIRST_CAPACITY);
  private length = 0;
  /** Apart from `numbers`, so that a step touches only their end. */
  private rewards = NaN;
  /** The latest observation, or its fingerprint if another instance may overwrite it. */
  private observation: unknown;
  private sharesObservations = false;

  /** Forgets the last episode. */
  begin(): void {
    this.gap = undefined;
    this.rewards = 0;
    this.length = RETURN + 1;
  }

  write(value: number): void {
    if (this.length === this.numbers.length && !this.grow()) return;
    this.numbers[this.length++] = value;
  }

  writeRng(rng: Rng): void {
    const words = wordsOfRng(rng);
    for (let i = 0; i < words.length; i++) this.write(words[i]);
  }

  addReward(reward: number): void {
    // Any other value is refused by the batch, with a better message than an addition would give.
    if (typeof reward === 'number') this.rewards += reward;
  }

  /** Takes note of the latest observation. It is read only when the episode is saved. */
  see(observation: unknown): void {
    this.observation = this.sharesObservations ? fingerprint(observation) : observation;
  }

  /** Call it with an instance's first observation, to find out whether all instances write theirs into one array. */
  checkSharing(observation: unknown, state: object, rng: Rng): void {
    const objects = objectsIn(observation);
    const others = objects.flatMap((object) => observers.get(object) ?? []);
    for (const object of objects) observers.set(object, this);
    if (others.length === 0 || isPlainData(state, rng)) return;
    for (const record of [this, ...others]) record.sharesObservations = true;
  }

  /** A hash of the latest observation and the sum of the rewards. */
  outcome(): number {
    const { observation } = this;
    const isHashed = this.sharesObservations && typeof observation === 'number';
    return fingerprint([isHashed ? observation : fingerprint(observation), this.rewards]);
  }

  save(): NdArray<'float64'> {
    this.numbers[RETURN] = this.rewards;
    return ndarray(this.numbers.slice(0, this.length), { dtype: 'float64' });
  }

  /** Goes on from what `save` gave. Without that, the present episode has a gap. */
  load(saved: NdArray<'float64'> | undefined): void {
    this.gap = saved ? undefined : 'the episode was restored without its actions';
    this.length = 0;
    for (const value of saved?.data ?? []) this.write(value);
    this.rewards = this.numbers[RETURN];
  }

  private grow(): boolean {
    if (this.length === MOST_NUMBERS) {
      this.gap = `the episode is too long to replay: its actions take more than ${MOST_NUMBERS} numbers`;
      return false;
    }
    const larger = new Float64Array(2 * this.length);
    larger.set(this.numbers);
    this.numbers = larger;
    return true;
  }
}

/** Makes the function that writes one action of a spec. */
export function actionWriter(spec: Spec, record: EpisodeRecord): (action: unknown) => void {
  if (spec.kind !== 'composite') {
    return (action) => {
      if (typeof action !== 'object' || action === null) return record.write(Number(action));
      for (let i = 0; i < spec.size; i++) record.write((action as ArrayLike<number>)[i]);
    };
  }
  const keys = Object.keys(spec.entries);
  const writers = keys.map((key) => actionWriter(spec.entries[key], record));
  return (action) => {
    for (let i = 0; i < keys.length; i++) writers[i](isRecord(action) ? action[keys[i]] : undefined);
  };
}

/** Reads what was written to an {@link EpisodeRecord}, in the same order. */
export class RecordReader {
  private at = RETURN + 1;

  constructor(private readonly saved: NdArray<'float64'>) {}

  get isAtEnd(): boolean {
    return this.at >= this.saved.data.length;
  }

  next(): number {
    if (this.isAtEnd) throw new UsageError('The saved actions end too soon.');
    return this.saved.data[this.at++];
  }

  /** Puts a generator back where it was. */
  readRng(rng: Rng): void {
    const words = Int32Array.from(wordsOfRng(rng), () => this.next());
    rng.restoreState({ words: ndarray(words) });
  }

  /** An action, as an environment receives it. */
  readAction(spec: Spec): unknown {
    if (spec.kind === 'composite') {
      return Object.fromEntries(Object.entries(spec.entries).map(([key, entry]) => [key, this.readAction(entry)]));
    }
    if (spec.kind === 'categorical' && spec.shape.length === 0) return this.next();
    const action = allocate(spec.dtype, spec.size);
    for (let i = 0; i < action.length; i++) action[i] = this.next();
    return action;
  }
}
