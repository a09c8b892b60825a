import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Referee } from '@rl/envs/internal';
import type { Player } from '@rl/search';
import { RunningGame } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import { formatShare } from '../output.js';
import { formatNumber } from './board.js';
import type { MoveNames } from './moves.js';
import { GAME_OVER, type Choice, type Person } from './person.js';

/** Who plays what. */
export interface Terms {
  readonly referee: Referee;
  readonly maxSteps?: number;
  readonly names: MoveNames;
  readonly bot: Player;
  /** Gives the hints, at full strength. */
  readonly adviser: Player;
  readonly searches: boolean;
  /** Whether the policy remembers what it saw earlier in a game. */
  readonly hasMemory: boolean;
  /** Whether the game may hide something. A bot's move or score may then be a secret too. */
  readonly hasSecrets: boolean;
  /** The person's. Default: 0, and the next one in each new game. */
  readonly seat?: number;
  readonly seed: number;
}

const ORDINALS = ['first', 'second', 'third', 'fourth'];

/** The games of one person against the bot. */
export class Sitting {
  private games = 0;
  private seat = 0;
  private table!: RunningGame;
  /** The moves of the present game. With its seed they give any earlier position, dice included. */
  private history: { readonly player: number; readonly move: number }[] = [];

  constructor(
    private readonly terms: Terms,
    private readonly person: Person,
    private readonly signal: AbortSignal,
  ) {}

  /** Plays until the person quits or the input ends. It rejects if the signal comes while a bot plays. */
  async run(): Promise<void> {
    this.begin();
    for (;;) {
      await this.letBotsPlay();
      this.show();
      if (!this.table.goesOn) await this.announceResult();
      const choice = await this.choose();
      if (choice === 'quit') return;
      if (choice === 'new') this.begin();
      else if (choice === 'undo') this.undo();
      else this.playOwn(choice);
    }
  }

  private get ownMoves(): number[] {
    return this.table.goesOn && this.table.player === this.seat ? this.table.legalMoves() : [];
  }

  private get hasMoved(): boolean {
    return this.history.some(({ player }) => player === this.seat);
  }

  private begin(): void {
    const { players } = this.terms.referee;
    this.seat = this.terms.seat ?? this.games % players;
    this.games++;
    this.history = [];
    this.table = this.replay();
    if (players > 1) this.person.say(`\nYou move ${ORDINALS[this.seat]}.`);
  }

  private deal(): RunningGame {
    const { referee, seed, maxSteps } = this.terms;
    return new RunningGame(referee, new Rng(seed).split('game', this.games), maxSteps);
  }

  /** @param before - Sees each position before its move. */
  private replay(before?: (table: RunningGame) => void): RunningGame {
    const table = this.deal();
    for (const { move } of this.history) {
      before?.(table);
      table.play(move);
    }
    return table;
  }

  /** A memory is filled anew for each move, since it knows nothing of an undo, or of turns without a hint. */
  private moveBy(bot: Player): number {
    const { state, player } = this.table;
    if (this.terms.hasMemory) {
      bot.reset();
      this.replay((earlier) => earlier.player === player && bot.move(earlier.state, player));
    }
    return bot.move(state, player);
  }

  private play(move: number): void {
    this.history.push({ player: this.table.player, move });
    this.table.play(move);
  }

  private playOwn(move: number): void {
    this.play(move);
    // Training asks observe only for the mover's view, so rules that keep the turn in their state may give the bot's.
    if (this.terms.hasSecrets && !this.terms.referee.rules.describe) return;
    // What the dice showed would be gone after the bot's turn.
    if (this.table.hasRolled && this.table.goesOn && this.table.player !== this.seat) this.show();
  }

  private undo(): void {
    this.history.length = this.history.findLastIndex(({ player }) => player === this.seat);
    this.table = this.replay();
  }

  private async letSignalsIn(): Promise<void> {
    await nextTurn();
    this.signal.throwIfAborted();
  }

  private nameOf(player: number): string {
    if (player === this.seat) return 'you';
    return this.terms.referee.players === 2 ? 'the bot' : `the ${ORDINALS[player]} player`;
  }

  private async letBotsPlay(): Promise<void> {
    const { bot, names, hasSecrets } = this.terms;
    while (this.table.goesOn && this.table.player !== this.seat) {
      const { player } = this.table;
      const made: string[] = [];
      while (this.table.goesOn && this.table.player === player) {
        const move = this.moveBy(bot);
        this.play(move);
        made.push(names.of(move));
        await this.letSignalsIn();
      }
      const name = this.nameOf(player).replace('the', 'The');
      this.person.say(hasSecrets ? `${name} has moved.` : `${name} plays ${made.join(', ')}.`);
    }
  }

  private show(): void {
    const { referee, hasSecrets } = this.terms;
    const showsScores = referee.hasScores && !referee.rules.describe && !hasSecrets && this.table.goesOn;
    const score = showsScores ? `Score: ${this.scores()}.` : undefined;
    this.person.show({ state: this.table.state, seat: this.seat, legal: this.ownMoves, score });
  }

  private scores(): string {
    return this.table
      .standings()
      .map((score, player) => `${this.nameOf(player)} ${formatNumber(score)}`)
      .join(', ');
  }

  private async announceResult(): Promise<void> {
    const { table, seat, person } = this;
    const { players, hasScores } = this.terms.referee;
    if (table.isCutOff) person.say('The game has reached its limit of moves, and is left unfinished.');
    if (players === 1) return this.compareWithBot();
    if (hasScores) person.say(`Final score: ${this.scores()}.`);
    if (table.isCutOff) return;
    const standings = table.standings();
    const first = [...standings.keys()].filter((player) => standings[player] === Math.max(...standings));
    if (first.length === players) person.say('It is a draw.');
    else if (first.includes(seat)) person.say(first.length === 1 ? 'You win!' : 'You share the first place.');
    else person.say(first.length === 1 ? `You lose to ${this.nameOf(first[0])}.` : 'You lose.');
  }

  /** In a game for one, the bot plays the same deal afterwards. */
  private async compareWithBot(): Promise<void> {
    const { bot, referee } = this.terms;
    const result = (table: RunningGame): string => {
      const [standing] = table.standings();
      if (referee.hasScores) return `scored ${formatNumber(standing)}`;
      return table.isCutOff ? 'did not finish' : ['lost', 'drew', 'won'][standing + 1];
    };
    this.person.say(`You ${result(this.table)}. Now the bot plays the same deal.`);
    const table = this.deal();
    bot.reset();
    while (table.goesOn) {
      table.play(bot.move(table.state, 0));
      await this.letSignalsIn();
    }
    this.person.say(`The bot ${result(table)}.`);
  }

  private hint(): string {
    const { adviser, searches, names, referee } = this.terms;
    if (!searches) return `The bot would play ${names.of(this.moveBy(adviser))}.`;
    const { move, values, isProven } = adviser.analyze(this.table.state, this.seat);
    const advice = `The bot would play ${names.of(move)}.`;
    if (referee.hasScores || referee.players !== 2) return advice;
    const value = values[this.seat];
    const outcome = ['you lose whatever you do', 'it is a draw', 'you win'][Math.sign(value) + 1];
    if (isProven) return `${advice} With best play, ${outcome}.`;
    const chances = formatShare(Math.min(Math.max((value + 1) / 2, 0.01), 0.99));
    return `${advice} It puts your chances at ${chances}, with a draw as half a win.`;
  }

  /** Asks until the person has chosen something that changes the game. */
  private async choose(): Promise<Exclude<Choice, 'hint'>> {
    const { person, ownMoves: legal } = this;
    for (;;) {
      const choice = await person.choose(legal);
      if (choice === 'hint') person.say(legal.length === 0 ? GAME_OVER : this.hint());
      else if (choice === 'undo' && !this.hasMoved) person.say('You have no move to take back.');
      else return choice;
    }
  }
}
