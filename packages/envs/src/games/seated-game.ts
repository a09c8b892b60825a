import { KEYS, UsageError, type Fields, type Infer, type Rng, type Spec, type State } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { observationWriter, type ObservationWriter } from '../batch/observation-writer.js';
import { bufferFor, DefinedEnv } from '../defined-env.js';
import type { Drawing } from '../drawing.js';
import type { Env, StepResult } from '../env.js';
import type { Feedback, ObservationOf } from '../step-values.js';
import type { Info } from '../info.js';
import { EpisodeRecord, type RecordReader } from '../saving/episode-record.js';
import { ValueProblem } from '../value-problem.js';
import type { GameRules } from './game-rules.js';
import type { GameObservation, Opponent } from './opponent.js';
import { Opposition } from './opposition.js';
import { OVER, Referee } from './referee.js';

/** After this many moves of the opponents in a row, or games without a turn for the agent, its turn will never come. */
const PATIENCE = 10_000;

/** One instance of a game, as its agent sees it: a step is the agent's move and the opponents' replies. */
export class SeatedGame implements Env {
  readonly drawing: Drawing | undefined;
  private readonly referee: Referee;
  private readonly opposition: Opposition;
  private readonly env: DefinedEnv<Spec, Spec, object, unknown>;
  private readonly seen: Infer<GameObservation>;
  private readonly writer: ObservationWriter;
  private readonly feedback = { reward: 0, terminated: false, info: undefined as Info | undefined };
  /** All players' moves, since an opponent may play differently by the time of a replay. Absent if the rules save. */
  private readonly record: EpisodeRecord | undefined;
  /** The agent's. It moves on by one with every game. */
  private seat: number;
  /** What the agent has earned since its last step. Its first step also gets what it earned before its first turn. */
  private unpaid = 0;
  /** See {@link StepResult.standing}. */
  private standing: number | undefined;

  constructor(
    private readonly rules: GameRules,
    specs: { readonly observation: GameObservation; readonly action: Spec },
    private readonly rng: Rng,
    opponents: Opponent | readonly Opponent[],
  ) {
    this.referee = new Referee(rules, bufferFor(rules.observation));
    this.opposition = new Opposition(opponents, this.referee.players - 1);
    this.seat = rng.integer(this.referee.players);
    this.seen = specs.observation.zeros();
    this.writer = observationWriter(rules.observation, this.seen.view as Fields, [KEYS.observation, 'view']);
    const seated = {
      reset: () => this.begin(),
      observe: (state: object) => this.show(state, this.seat) as ObservationOf<Spec>,
      step: (state: object, move: unknown) => this.takeTurn(state, move as number),
    };
    const record = rules.save ? undefined : new EpisodeRecord();
    record?.see(this.seen);
    this.record = record;
    const ownReplay = record && { record, replay: (reader: RecordReader) => this.replay(reader) };
    this.env = new DefinedEnv({ ...rules, ...specs, ...seated }, rng, { ownReplay });
    this.drawing = this.env.drawing;
  }

  reset(): ObservationOf<Spec> {
    return this.env.reset() as ObservationOf<Spec>;
  }

  step(move: unknown): StepResult {
    if (this.feedback.terminated) throw new UsageError('The game is over. Call reset() before the next step().');
    const result = this.env.step(move as number) as StepResult;
    return this.standing === undefined ? result : { ...result, standing: this.standing };
  }

  peek(): { readonly state?: object; readonly player: number } {
    return { ...this.env.peek(), player: this.seat };
  }

  close(): void {
    this.env.close();
  }

  saveState(): State {
    const { seat, feedback, env, opposition, unpaid } = this;
    const points = this.referee.hasScores && { unpaid };
    return { seat, over: feedback.terminated, game: env.saveState(), opponent: opposition.saveState(), ...points };
  }

  restoreState(state: State): void {
    const { players, hasScores } = this.referee;
    const keys = ['seat', 'over', 'game', 'opponent', ...(hasScores ? ['unpaid'] : [])];
    const saved = new StateReader(this.rules.id ?? 'a game', state, keys);
    const seat = saved.number('seat', { min: 0, below: players, integer: true });
    const unpaid = hasScores ? saved.number('unpaid') : 0;
    this.opposition.restoreState(saved.record('opponent'));
    this.seat = seat;
    this.feedback.terminated = saved.value('over') === true;
    this.env.restoreState(saved.record('game'));
    // Only now, since a replay earns everything again.
    this.unpaid = unpaid;
  }

  /** An opponent draws from the same generator as the rules, so each move is recorded with the generator's state. */
  private replay(reader: RecordReader): object {
    this.record?.begin();
    reader.readRng(this.rng);
    const state = this.referee.begin(this.rng);
    while (!reader.isAtEnd) {
      reader.readRng(this.rng);
      const move = reader.next();
      this.play(state, move, reader.next());
    }
    this.show(state, this.seat);
    return state;
  }

  /** A game in which it is the agent's turn. One that ends before that is no episode, and is dealt again. */
  private begin(): object {
    this.seat = (this.seat + 1) % this.referee.players;
    this.feedback.terminated = false;
    for (let attempt = 0; attempt < PATIENCE; attempt++) {
      this.record?.begin();
      this.record?.writeRng(this.rng);
      const state = this.referee.begin(this.rng);
      this.unpaid = 0;
      this.opposition.begin(this.rng);
      if (this.awaitTurn(state, 0)) return state;
    }
    throw new ValueProblem([], `${PATIENCE} games in a row ended before player ${this.seat} had a turn`);
  }

  private takeTurn(state: object, move: number): Feedback {
    const { feedback, referee, seat } = this;
    const next = this.play(state, move, seat);
    feedback.info = referee.info;
    feedback.terminated = !this.awaitTurn(state, next);
    feedback.reward = this.unpaid;
    this.unpaid = 0;
    const isRanked = feedback.terminated && referee.hasScores && referee.players > 1;
    this.standing = isRanked ? referee.outcome(state, seat) : undefined;
    return feedback;
  }

  /** Lets the opponents move, from the turn of `player` on. Returns whether the agent's turn came before the end. */
  private awaitTurn(state: object, player: number): boolean {
    const { seat } = this;
    const { players } = this.referee;
    for (let moves = 0; player !== seat && player !== OVER; moves++) {
      if (moves === PATIENCE) {
        const fix = 'step must pass the turn on, or end the game';
        throw new ValueProblem([], `player ${seat} had no turn in ${PATIENCE} moves; ${fix}`);
      }
      const opponent = this.opposition.seats[(player - seat - 1 + players) % players];
      player = this.play(state, opponent.move(this.show(state, player), this.rng), player);
    }
    return player === seat;
  }

  /** Returns who moves next, or {@link OVER}. */
  private play(state: object, move: number, player: number): number {
    const { referee } = this;
    if (!(Number.isInteger(move) && move >= 0 && move < referee.moves && referee.allows(state, move, player))) {
      const culprit = player === this.seat ? 'policy' : 'opponent';
      throw new ValueProblem([], `the ${culprit} chose the move ${move}, which its actionMask does not allow`);
    }
    this.record?.writeRng(this.rng);
    this.record?.write(move);
    this.record?.write(player);
    const next = referee.play(state, move, player, this.rng);
    this.unpaid += referee.rewards[this.seat];
    return next;
  }

  /** What a player sees. In a game that is over, no move is legal. */
  private show(state: object, player: number): Infer<GameObservation> {
    const { data: mask } = this.seen.actionMask;
    this.writer.write(this.referee.observe(state, player), 0);
    if (this.feedback.terminated) mask.fill(0);
    else this.referee.markLegal(state, player, mask);
    return this.seen;
  }
}
