import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Referee } from '@rl/envs/internal';
import type { Player } from '@rl/search';
import { RunningGame } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import { formatShare } from '../output.js';
import { formatNumber } from './board.js';
import type { MoveNames, Request } from './moves.js';
import type { Picture } from './position.js';
import type { Terminal } from './terminal.js';

/** Who plays what. */
export interface Terms {
  readonly referee: Referee;
  readonly maxSteps?: number;
  readonly names: MoveNames;
  readonly picture: Picture;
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

const HELP = 'Type a move, or: hint, undo, new (for another game), quit.';
const GAME_OVER = 'The game is over.';
const ORDINALS = ['first', 'second', 'third', 'fourth'];
/** A longer list of moves gets a line of its own. */
const LONGEST_IN_PROMPT = 50;

/** The games of one person against the bot. */
export class Sitting {
  private games = 0;
  private seat = 0;
  private table!: RunningGame;
  /** The moves of the present game. With its seed they give any earlier position, dice included. */
  private history: { readonly player: number; readonly move: number }[] = [];

  constructor(
    private readonly terms: Terms,
    private readonly terminal: Terminal,
    private readonly signal: AbortSignal,
  ) {}

  /** Plays until the person quits or the input ends. It rejects if the signal comes while a bot plays. */
  async run(): Promise<void> {
    this.terminal.say(HELP);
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
    if (players > 1) this.terminal.say(`\nYou move ${ORDINALS[this.seat]}.`);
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
      this.terminal.say(hasSecrets ? `${name} has moved.` : `${name} plays ${made.join(', ')}.`);
    }
  }

  private show(): void {
    const { picture, referee, hasSecrets } = this.terms;
    const lines = picture(this.table.state, this.seat, this.ownMoves);
    const showsScores = referee.hasScores && !referee.rules.describe && !hasSecrets && this.table.goesOn;
    if (showsScores) lines.push(`Score: ${this.scores()}.`);
    this.terminal.say(['', ...lines.map((line) => `  ${line}`.trimEnd()), ''].join('\n'));
  }

  private scores(): string {
    return this.table
      .standings()
      .map((score, player) => `${this.nameOf(player)} ${formatNumber(score)}`)
      .join(', ');
  }

  private async announceResult(): Promise<void> {
    const { table, seat, terminal } = this;
    const { players, hasScores } = this.terms.referee;
    if (table.isCutOff) terminal.say('The game has reached its limit of moves, and is left unfinished.');
    if (players === 1) return this.compareWithBot();
    if (hasScores) terminal.say(`Final score: ${this.scores()}.`);
    if (table.isCutOff) return;
    const standings = table.standings();
    const first = [...standings.keys()].filter((player) => standings[player] === Math.max(...standings));
    if (first.length === players) terminal.say('It is a draw.');
    else if (first.includes(seat)) terminal.say(first.length === 1 ? 'You win!' : 'You share the first place.');
    else terminal.say(first.length === 1 ? `You lose to ${this.nameOf(first[0])}.` : 'You lose.');
  }

  /** In a game for one, the bot plays the same deal afterwards. */
  private async compareWithBot(): Promise<void> {
    const { bot, referee } = this.terms;
    const result = (table: RunningGame): string => {
      const [standing] = table.standings();
      if (referee.hasScores) return `scored ${formatNumber(standing)}`;
      return table.isCutOff ? 'did not finish' : ['lost', 'drew', 'won'][standing + 1];
    };
    this.terminal.say(`You ${result(this.table)}. Now the bot plays the same deal.`);
    const table = this.deal();
    bot.reset();
    while (table.goesOn) {
      table.play(bot.move(table.state, 0));
      await this.letSignalsIn();
    }
    this.terminal.say(`The bot ${result(table)}.`);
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
  private async choose(): Promise<number | Exclude<Request, 'hint' | 'help'>> {
    const { terminal, ownMoves: legal } = this;
    const { names } = this.terms;
    const isOver = legal.length === 0;
    const list = names.list(legal);
    const isLong = list.length > LONGEST_IN_PROMPT;
    if (isLong) terminal.say(`Legal moves: ${list}`);
    const prompt = isOver ? 'Type new, undo or quit: ' : `Your move${isLong ? '' : ` (${list})`}: `;
    for (;;) {
      const line = await terminal.ask(prompt);
      if (line === undefined) return 'quit';
      const typed = names.read(line, { isOver });
      if ('request' in typed) {
        const { request } = typed;
        if (request === 'help') terminal.say(HELP);
        else if (request === 'hint') terminal.say(isOver ? GAME_OVER : this.hint());
        else if (request === 'undo' && !this.hasMoved) terminal.say('You have no move to take back.');
        else return request;
      } else if (isOver) terminal.say(GAME_OVER);
      else if ('mistake' in typed) terminal.say(`${typed.mistake} ${HELP}`);
      else if (legal.includes(typed.move)) return typed.move;
      else terminal.say(`${names.of(typed.move)} is not legal in this position.`);
    }
  }
}
