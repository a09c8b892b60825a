import type { GameObservation, Opponent } from '@rl/envs';
import { RANDOM_OPPONENT } from '@rl/envs/internal';
import { zeros, type Infer, type NdArray, type Rng, type State } from '@rl/tensor';
import { cloneArray, frozenFields, mapFields, StateReader } from '@rl/tensor/internal';
import type { Policy, PolicyInput } from '../policy.js';
import type { PolicyPool } from './policy-pool.js';

type Observation = Infer<GameObservation>;

/** The arrays that every copy of one policy reads and writes for one seat. */
interface Buffers {
  readonly observation: Observation;
  readonly input: PolicyInput;
  readonly output: { readonly action: NdArray; readonly recurrentState?: NdArray };
}

/** The place of the random player. */
const NOBODY = -1;

function buffersFor(observation: Observation, policy: Policy): Buffers {
  const output = policy.output.zeros([1]) as Buffers['output'];
  const input = {
    // The same memory as the game's, seen as a batch of one row.
    observation: mapFields(observation, (array) => ({ ...array, shape: [1, ...array.shape] })),
    isFirst: zeros([1, 1], 'bool'),
    key: zeros([1, 2], 'int32'),
    policySteps: zeros([1, 1], 'float64'),
    ...(output.recurrentState && { recurrentState: cloneArray(output.recurrentState) }),
  };
  return { observation, input: frozenFields(input), output: frozenFields(output) };
}

/** The opponent in one seat of one instance of a game: for each game a member of the pool, or a random player. */
export class PastSelf implements Opponent {
  private place = NOBODY;
  private isFirst = true;
  /** The `recurrentState` of a copy with memory, once one has moved. */
  private memory: NdArray | undefined;
  private buffers: Buffers | undefined;

  constructor(private readonly pool: PolicyPool) {}

  begin(rng: Rng): void {
    const { size, settings } = this.pool;
    this.place = size === 0 || rng.uniform() < settings.randomGames ? NOBODY : rng.integer(size);
    this.isFirst = true;
  }

  move(observation: Observation, rng: Rng): number {
    if (this.place === NOBODY) return RANDOM_OPPONENT.move(observation, rng);
    // The copy is asked even if its answer is dropped, so that one with memory sees every position.
    const choice = this.ask(this.pool.at(this.place), observation);
    return rng.uniform() < this.pool.settings.randomMoves ? RANDOM_OPPONENT.move(observation, rng) : choice;
  }

  saveState(): State {
    return { place: this.place, isFirst: this.isFirst, memory: this.memory ? cloneArray(this.memory) : null };
  }

  /** The pool must have been restored first. */
  restoreState(state: State): void {
    const saved = new StateReader('the opponent', state, ['place', 'isFirst', 'memory']);
    this.place = saved.number('place', { min: NOBODY, below: this.pool.size, integer: true });
    this.isFirst = saved.value('isFirst') === true;
    this.memory = saved.value('memory') === null ? undefined : cloneArray(saved.array('memory', 'float32'));
  }

  private ask(policy: Policy, observation: Observation): number {
    if (this.buffers?.observation !== observation) this.buffers = buffersFor(observation, policy);
    const { input, output } = this.buffers;
    input.isFirst.data[0] = this.isFirst ? 1 : 0;
    if (this.memory) input.recurrentState?.data.set(this.memory.data);
    policy.act(input, output);
    this.memory = output.recurrentState;
    this.isFirst = false;
    return output.action.data[0];
  }
}
