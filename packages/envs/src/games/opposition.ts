import { UsageError, type Rng, type State } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { Opponent } from './opponent.js';

function checkOpponent(opponent: Opponent): void {
  if (typeof opponent?.move !== 'function') {
    throw new UsageError('createAgainst: the opponent must be an object with the method move(observation, rng).');
  }
  if (!opponent.saveState !== !opponent.restoreState) {
    throw new UsageError('createAgainst: give the opponent both saveState and restoreState, or neither.');
  }
}

function restore(opponent: Opponent, state: State): void {
  if (opponent.restoreState) opponent.restoreState(state);
  else new StateReader('an opponent without state', state, []);
}

/** Who plays the seats that are not the agent's. */
export class Opposition {
  /** In turn order after the agent. */
  readonly seats: readonly Opponent[];
  private readonly distinct: readonly Opponent[];

  constructor(given: Opponent | readonly Opponent[], count: number) {
    this.seats = Array.isArray(given) ? [...given] : Array.from({ length: count }, () => given as Opponent);
    if (this.seats.length !== count) {
      const needed = `a game of ${count + 1} players takes one opponent, or a list of ${count}`;
      throw new UsageError(`createAgainst: ${needed}, but the list has ${this.seats.length}.`);
    }
    this.seats.forEach(checkOpponent);
    this.distinct = [...new Set(this.seats)];
    if (this.seats.some((opponent, i) => opponent.saveState && this.seats.indexOf(opponent) < i)) {
      throw new UsageError(
        `createAgainst: an opponent with state would mix up the seats that it plays. Give a list of ${count} ` +
          'separate opponents.',
      );
    }
  }

  begin(rng: Rng): void {
    for (const opponent of this.distinct) opponent.begin?.(rng);
  }

  /** The state of the only opponent, or a list with that of each. */
  saveState(): State {
    const states = this.seats.map((opponent) => opponent.saveState?.() ?? {});
    return states.length === 1 ? states[0] : { seats: states };
  }

  restoreState(state: State): void {
    const { seats } = this;
    if (seats.length === 1) return restore(seats[0], state);
    const states = new StateReader('the opponents', state, ['seats']).list('seats', seats.length);
    seats.forEach((opponent, i) => restore(opponent, states[i] as State));
  }
}
