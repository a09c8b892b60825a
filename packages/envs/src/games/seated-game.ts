import { KEYS, UsageError, type Fields, type Infer, type Rng, type Spec, type State } from '@rl/tensor';
import { isRecord, StateReader } from '@rl/tensor/internal';
import { observationWriter, type ObservationWriter } from '../batch/observation-writer.js';
import { bufferFor, DefinedEnv } from '../defined-env.js';
import type { Drawing } from '../drawing.js';
import type { Env, Feedback, ObservationOf, StepResult } from '../env.js';
import type { Info } from '../info.js';
import type { ObservationBuffer } from '../rules.js';
import { EpisodeRecord, type RecordReader } from '../saving/episode-record.js';
import { describeValue, ValueProblem } from '../value-problem.js';
import type { DefineGameOptions, MoveResult, Player } from './game-rules.js';
import type { GameObservation, Opponent } from './opponent.js';

/** What each result of a move earns the player who made it. */
const PAYOFFS: Record<string, number> = { next: 0, again: 0, draw: 0, win: 1, loss: -1 };
const RESULTS = Object.keys(PAYOFFS);

/** After this many moves of the opponent in a row, or games without a turn for the agent, its turn will never come. */
const PATIENCE = 10_000;

/** One instance of a game, as its agent sees it: a step is the agent's move and the opponent's reply. */
export class SeatedGame implements Env {
  readonly drawing: Drawing | undefined;
  private readonly env: DefinedEnv<Spec, Spec, object, unknown>;
  private readonly seen: Infer<GameObservation>;
  private readonly writer: ObservationWriter;
  private readonly out: ObservationBuffer<Spec>;
  private readonly feedback = { reward: 0, terminated: false, info: undefined as Info | undefined };
  /** Both players' moves, since the opponent may play differently by the time of a replay. Absent if the rules save. */
  private readonly record: EpisodeRecord | undefined;
  /** The agent's. It changes with every game. */
  private seat: Player;

  constructor(
    private readonly rules: DefineGameOptions<Spec, object>,
    specs: { readonly observation: GameObservation; readonly action: Spec },
    private readonly rng: Rng,
    private readonly opponent: Opponent,
  ) {
    if (typeof opponent?.move !== 'function') {
      throw new UsageError('createAgainst: the opponent must be an object with the method move(observation, rng).');
    }
    if (!opponent.saveState !== !opponent.restoreState) {
      throw new UsageError('createAgainst: give the opponent both saveState and restoreState, or neither.');
    }
    this.seat = rng.integer(2) as Player;
    this.seen = specs.observation.zeros();
    this.writer = observationWriter(rules.observation, this.seen.view as Fields, [KEYS.observation, 'view']);
    this.out = bufferFor(rules.observation) as ObservationBuffer<Spec>;
    const seated = {
      reset: () => this.begin(),
      observe: (state: object) => this.show(state, this.seat) as ObservationOf<Spec>,
      step: (state: object, move: unknown) => this.answer(state, this.play(state, move as number, this.seat)),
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
    return this.env.step(move as number) as StepResult;
  }

  close(): void {
    this.env.close();
  }

  saveState(): State {
    const { seat, feedback, env, opponent } = this;
    return { seat, over: feedback.terminated, game: env.saveState(), opponent: opponent.saveState?.() ?? {} };
  }

  restoreState(state: State): void {
    const saved = new StateReader(this.rules.id ?? 'a game', state, ['seat', 'over', 'game', 'opponent']);
    const seat = saved.number('seat', { min: 0, max: 1, integer: true }) as Player;
    if (this.opponent.restoreState) this.opponent.restoreState(saved.record('opponent'));
    else new StateReader('an opponent without state', saved.record('opponent'), []);
    this.seat = seat;
    this.feedback.terminated = saved.value('over') === true;
    this.env.restoreState(saved.record('game'));
  }

  /** An opponent draws from the same generator as the rules, so each move is recorded with the generator's state. */
  private replay(reader: RecordReader): object {
    reader.readRng(this.rng);
    const state = this.rules.reset(this.rng);
    while (!reader.isAtEnd) {
      reader.readRng(this.rng);
      const move = reader.next();
      this.play(state, move, reader.next() as Player);
    }
    this.show(state, this.seat);
    return state;
  }

  /** A game in which it is the agent's turn. One that ends before that is no episode, and is dealt again. */
  private begin(): object {
    this.seat = this.seat === 0 ? 1 : 0;
    for (let attempt = 0; attempt < PATIENCE; attempt++) {
      this.record?.begin();
      this.record?.writeRng(this.rng);
      const state = this.rules.reset(this.rng);
      if (!isRecord(state) ? !Array.isArray(state) && !ArrayBuffer.isView(state) : 'then' in state) {
        throw new ValueProblem(
          [],
          `reset returned ${describeValue(state)}; it must return an object for step to change`,
        );
      }
      this.feedback.terminated = false;
      this.opponent.begin?.(this.rng);
      if (this.seat === 0 || !this.answer(state, 'next').terminated) return state;
    }
    throw new ValueProblem([], `${PATIENCE} games in a row ended before player 1 had a turn`);
  }

  /** Lets the opponent reply to the agent's move, until it is the agent's turn or the game is over. */
  private answer(state: object, own: MoveResult): Feedback {
    const { feedback } = this;
    const other = this.seat === 0 ? 1 : 0;
    let result = own;
    feedback.reward = PAYOFFS[own];
    if (own === 'next') {
      let moves = 0;
      do {
        if (++moves > PATIENCE) throw new ValueProblem([], `step returned "again" ${PATIENCE} times in a row`);
        result = this.play(state, this.opponent.move(this.show(state, other), this.rng), other);
      } while (result === 'again');
      feedback.reward = 0 - PAYOFFS[result];
    }
    feedback.terminated = result !== 'next' && result !== 'again';
    return feedback;
  }

  private play(state: object, move: number, player: Player): MoveResult {
    if (!(Number.isInteger(move) && move >= 0 && move < this.rules.moves && this.allows(state, move, player))) {
      const culprit = player === this.seat ? 'policy' : 'opponent';
      throw new ValueProblem([], `the ${culprit} chose the move ${move}, which its actionMask does not allow`);
    }
    this.record?.writeRng(this.rng);
    this.record?.write(move);
    this.record?.write(player);
    const returned = this.rules.step(state, move, player, this.rng);
    const hasInfo = typeof returned === 'object' && returned !== null && 'result' in returned;
    const result = hasInfo ? returned.result : returned;
    if (player === this.seat) this.feedback.info = hasInfo ? returned.info : undefined;
    if (RESULTS.includes(result)) return result;
    const wanted = `one of ${RESULTS.join(', ')}, alone or as { result, info }`;
    throw new ValueProblem([], `step returned ${describeValue(result)}; it must return ${wanted}`);
  }

  private allows(state: object, move: number, player: Player): boolean {
    const isLegal = this.rules.isLegal ? this.rules.isLegal(state, move, player) : true;
    if (typeof isLegal === 'boolean') return isLegal;
    throw new ValueProblem([], `isLegal returned ${describeValue(isLegal)}; it must return true or false`);
  }

  /** What a player sees. In a game that is over, no move is legal. */
  private show(state: object, player: Player): Infer<GameObservation> {
    const { data: mask } = this.seen.actionMask;
    this.writer.write(this.rules.observe(state, player, this.out), 0);
    mask.fill(0);
    if (this.feedback.terminated) return this.seen;
    for (let move = 0; move < mask.length; move++) if (this.allows(state, move, player)) mask[move] = 1;
    if (mask.includes(1)) return this.seen;
    const fix = 'end the game in step, or add a move that passes';
    throw new ValueProblem([], `player ${player} has no legal move, but the game is not over; ${fix}`);
  }
}
