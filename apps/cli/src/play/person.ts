import type { MoveNames, Request } from './moves.js';
import type { Picture } from './position.js';
import type { Terminal } from './terminal.js';

/** A legal move, or what a person asks for in its place. */
export type Choice = number | Exclude<Request, 'help'>;

/** A position of a game, as one of its players is to see it. */
export interface Position {
  /** It changes with the next move. */
  readonly state: object;
  readonly seat: number;
  /** None unless it is that player's turn. */
  readonly legal: readonly number[];
  /** A sentence, if the game has scores that its picture may not show. */
  readonly score?: string;
}

/** Whoever plays against a bot, in a terminal or on a page. */
export interface Person {
  say(text: string): void;
  show(position: Position): void;
  /** @param legal - None once the game is over. */
  choose(legal: readonly number[]): Promise<Choice>;
}

export const GAME_OVER = 'The game is over.';
export const HELP = 'Type a move, or: hint, undo, new (for another game), quit.';
/** A longer list of moves gets a line of its own. */
const LONGEST_IN_PROMPT = 50;

/** A person who reads and types in a terminal. */
export function typist(terminal: Terminal, names: MoveNames, picture: Picture): Person {
  return {
    say: terminal.say,
    show({ state, seat, legal, score }) {
      const lines = picture(state, seat, legal).concat(score ?? []);
      terminal.say(['', ...lines.map((line) => `  ${line}`.trimEnd()), ''].join('\n'));
    },
    async choose(legal) {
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
          if (typed.request !== 'help') return typed.request;
          terminal.say(HELP);
        } else if (isOver) terminal.say(GAME_OVER);
        else if ('mistake' in typed) terminal.say(`${typed.mistake} ${HELP}`);
        else if (legal.includes(typed.move)) return typed.move;
        else terminal.say(`${names.of(typed.move)} is not legal in this position.`);
      }
    },
  };
}
