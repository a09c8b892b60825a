import { Rng } from '@rl/tensor';
import { OVER } from '../../games/referee.js';
import { mix, mixAll, type GameProbe } from './game-probe.js';

/** Stands for `reset` where the number of a turn is expected. */
export const RESET = -1;

/** Rewards are differences of scores, so they are compared in steps that are far above rounding error. */
const REWARD_STEPS = 2 ** 20;

/** Draws may be the seed of another generator if there are so few, and one has so many outcomes. */
const SEED_DRAWS = 4;
export const SEED_OUTCOMES = 2 ** 16;
/** A glance asks about so many moves at most. */
export const GLANCE = 100;

/** One random draw that comes out differently, while all the others stay as they were. */
export interface ChangedDraw {
  /** The turn whose `step` makes it, or {@link RESET}. */
  readonly turn: number;
  /** Which of that turn's draws it is. */
  readonly draw: number;
  /** The bits to flip. */
  readonly flip: number;
}

/** A generator that counts its draws, and can change one of them. */
class CountingRng extends Rng {
  draws = 0;
  private smallIntegers = 0;
  private fractions = 0;
  private seed = 0;
  private turn = 0;
  private changed: ChangedDraw | undefined;

  /** Starts the draws of one turn. They do not depend on how many the earlier turns made. */
  begin(seed: number, turn: number, changed: ChangedDraw | undefined): this {
    this.draws = this.smallIntegers = this.fractions = 0;
    this.seed = seed;
    this.turn = turn;
    this.changed = changed?.turn === turn ? changed : undefined;
    return this;
  }

  get mayBeSeed(): boolean {
    const { draws, smallIntegers, fractions } = this;
    return draws <= SEED_DRAWS && (draws > smallIntegers + fractions || (draws === 1 && fractions === 1));
  }

  override integer(count: number): number {
    if (count < SEED_OUTCOMES) this.smallIntegers++;
    return super.integer(count);
  }

  override bits(): number {
    const draw = this.countDraw();
    return super.bits() ^ (draw === this.changed?.draw ? this.changed.flip : 0);
  }

  /** From one draw, since a change to only the low bits would be lost in a float32 view and pass for a secret. */
  override uniform(low = 0, high = 1): number {
    this.fractions++;
    return low + (high - low) * ((this.bits() >>> 0) / 2 ** 32);
  }

  override split(label: string | number, ...more: (string | number)[]): Rng {
    this.countDraw();
    return super.split(label, ...more);
  }

  private countDraw(): number {
    if (this.draws === 0) this.rekey(this.seed, this.turn);
    return this.draws++;
  }
}

/** One game in progress. The same seed and moves give the same draws. */
export class Playthrough {
  state: object;
  /** Who is to move, or `OVER`. */
  player = 0;
  /** How many moves have been made. */
  turn = 0;
  /** How many draws the latest `reset` or `step` made. */
  draws = 0;
  /** Whether all that `reset` drew may have been a seed for a generator of the game's own. */
  readonly mayBeSeeded: boolean = false;
  private readonly rng = new CountingRng(0);
  private movesBy = [0, 0, 0, 0];

  /** @param from - A state and the game whose position it is, in place of a new game. */
  constructor(
    readonly probe: GameProbe,
    readonly seed: number,
    private readonly changed?: ChangedDraw,
    from?: { readonly state: object; readonly game: Playthrough },
  ) {
    if (from) {
      this.state = from.state;
      this.player = from.game.player;
      this.turn = from.game.turn;
      this.movesBy = from.game.movesBy.slice();
      return;
    }
    // A generator of its own, in case the state keeps it.
    const rng = new CountingRng(0).begin(seed, RESET, changed);
    this.state = this.enter().referee.begin(rng);
    this.draws = rng.draws;
    this.mayBeSeeded = rng.mayBeSeed;
    probe.work += 4;
  }

  get isOver(): boolean {
    return this.player === OVER;
  }

  /** Whether it has neither ended nor been cut off. */
  get goesOn(): boolean {
    return !this.isOver && this.movesBy[this.player] < this.probe.maxSteps;
  }

  /** The same position, in another state: by default a copy of this one. */
  branch(state = this.enter().referee.copy(this.state)): Playthrough {
    return new Playthrough(this.probe, this.seed, this.changed, { state, game: this });
  }

  /** Puts the mover's view into the probe, and returns its hash. */
  observe(): number {
    this.enter().observe(this.state, this.player);
    return this.probe.view.reduce(mixAll, 0);
  }

  /** Puts the legal moves into the probe, and returns their hash. */
  markLegal(): number {
    this.enter().markLegal(this.state, this.player);
    return mixAll(0, this.probe.mask);
  }

  /** Asks `isLegal` about each move or, if there are very many, about some. Returns whether it allowed any. */
  glance(): boolean {
    const { length } = this.probe.mask;
    const stride = Math.ceil(length / GLANCE);
    let isAnyLegal = false;
    for (let move = this.turn % stride; move < length; move += stride) if (this.allows(move)) isAnyLegal = true;
    return isAnyLegal;
  }

  allows(move: number): boolean {
    return this.enter().allows(this.state, move, this.player);
  }

  /** A random legal move. Where most are legal, it asks about few. */
  randomMove(): number {
    const { rng, mask } = this.probe;
    for (let tries = 0; tries < mask.length; tries++) {
      const move = rng.integer(mask.length);
      if (this.allows(move)) return move;
    }
    this.markLegal();
    return this.probe.drawFromMask();
  }

  /** Makes a legal move, and returns a hash of the rewards. Another `seed` gives this move other draws. */
  play(move: number, seed = this.seed): number {
    const { referee } = this.enter();
    this.movesBy[this.player]++;
    this.player = referee.play(this.state, move, this.player, this.rng.begin(seed, this.turn++, this.changed));
    this.draws = this.rng.draws;
    this.probe.work++;
    let hash = 0;
    for (const reward of referee.rewards) hash = mix(hash, Math.round(reward * REWARD_STEPS));
    return hash;
  }

  /** Plays up to `count` random moves. */
  playRandomly(count: number): this {
    for (let moves = 0; moves < count && this.goesOn; moves++) this.play(this.randomMove());
    return this;
  }

  private enter(): GameProbe {
    this.probe.moment = mix(this.seed, this.turn);
    return this.probe;
  }
}
