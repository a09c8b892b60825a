import { printable } from '../output.js';

/** What a person may type in place of a move. */
export type Request = 'hint' | 'undo' | 'new' | 'help' | 'quit';

const REQUESTS = new Map<string, Request>([
  ...(['hint', 'undo', 'new', 'help', 'quit'] as const).map((word) => [word, word] as const),
  ['?', 'help'],
  ['exit', 'quit'],
]);
/** So many numbers in a row are written as a range. */
const SHORTEST_RANGE = 4;
const LONGEST_ECHO = 40;

/** The same for all ways to type a name. */
const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^0+(?=\d+$)/, '');

/** What a line means. */
export type Typed = { readonly move: number } | { readonly request: Request } | { readonly mistake: string };

/** The names of a game's moves: its own, or their numbers. */
export class MoveNames {
  private readonly names: readonly string[];

  constructor({ moves, moveNames }: { readonly moves: number; readonly moveNames?: readonly string[] }) {
    this.names = moveNames ?? Array.from({ length: moves }, (_, move) => String(move));
  }

  of(move: number): string {
    return printable(this.names[move]);
  }

  /** Such as `0-3, 5, 6`. */
  list(moves: readonly number[]): string {
    const runs: string[][] = [];
    for (const name of moves.map((move) => this.of(move))) {
      const last = runs.at(-1);
      if (last && /^\d+$/.test(name) && last.at(-1) === String(Number(name) - 1)) last.push(name);
      else runs.push([name]);
    }
    return runs.flatMap((run) => (run.length < SHORTEST_RANGE ? run : `${run[0]}-${run.at(-1)}`)).join(', ');
  }

  /** While the game goes on, a move's name wins over a request. Its first letters will do, if they begin no other. */
  read(line: string, { isOver = false } = {}): Typed {
    const text = plain(line);
    if (text === '') return { mistake: 'Nothing was typed.' };
    const asTyped = this.names.indexOf(line.trim());
    const move = asTyped >= 0 ? asTyped : this.names.findIndex((name) => plain(name) === text);
    const request = REQUESTS.get(text);
    if (request && (isOver || move < 0)) return { request };
    if (move >= 0) return { move };
    const begun = /\d$/.test(text) ? [] : [...this.names.keys()].filter((i) => plain(this.names[i]).startsWith(text));
    if (begun.length === 1) return { move: begun[0] };
    const quoted = `"${printable(line.trim().slice(0, LONGEST_ECHO))}"`;
    if (begun.length > 1) return { mistake: `${quoted} could be any of ${this.list(begun)}.` };
    return text === 'q' ? { request: 'quit' } : { mistake: `${quoted} is not a move of this game.` };
  }
}
