import type { EnvDefinition } from '@rl/envs';
import { drawingOf } from '@rl/envs/internal';
import { observationPainter, recordPicture } from '@rl/envs/replay';
import { LEVELS } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { UsageError } from '@rl/tensor';
import { checkChoice, checkNumber } from '@rl/tensor/internal';
import type { Inputs } from '@rl/trainers';
import { checkSearchable } from '../games/run-game.js';
import { MoveNames } from '../play/moves.js';
import type { Choice, Person, Position } from '../play/person.js';
import { moveGrid, pictureFor } from '../play/position.js';
import { Sitting, type Terms } from '../play/sitting.js';
import { loadTerms } from '../play/terms.js';
import type { MatchSetup, MatchView } from './protocol.js';
import type { CurrentPolicy } from './run-reader.js';

/** The options of the run's algorithm. */
type RunOptions = Readonly<Record<string, unknown>>;

const inputsIn = ({ inputs }: RunOptions): Inputs | undefined => (inputs ?? undefined) as Inputs | undefined;

/** What the page needs to offer a game of several players. */
export function matchSetup(game: EnvDefinition, options: RunOptions): MatchSetup {
  const referee = refereeFor(game);
  const names = new MoveNames(referee.rules);
  const { order, grid } = moveGrid(game.rules!, referee, inputsIn(options));
  const moves = order.map((value) => ({ label: names.of(value), value }));
  return { players: referee.players, levels: LEVELS, moves, grid };
}

/** One game against the bot: the sitting of `rl play`, whose person chooses on a page. */
export class Match {
  private readonly terms: Terms & Disposable;
  private readonly playedBy: string;
  private readonly draw: (position: Position) => Pick<MatchView, 'picture' | 'board' | 'text'>;
  private sitting?: Promise<void>;
  private shown!: Pick<MatchView, 'picture' | 'board' | 'text' | 'legal'> & Pick<Position, 'score'>;
  private news: string[] = [];
  private answer?: (choice: Choice) => void;
  private onAsked?: () => void;

  constructor(
    game: EnvDefinition,
    { policy, name }: CurrentPolicy,
    options: RunOptions,
    request: { readonly level?: unknown; readonly seat?: unknown },
  ) {
    const referee = refereeFor(game);
    const rules = game.rules!;
    const level = checkChoice('A match', 'level', String(request.level), LEVELS);
    const seat = checkNumber('A match', 'seat', request.seat, { min: 0, below: referee.players, integer: true });
    if (policy.search) checkSearchable(game, 'use rl play with --simulations 0');
    const describe = pictureFor(rules, referee, new MoveNames(rules), inputsIn(options));
    const painter = observationPainter(game);
    const paint = ({ state, legal }: Position): Pick<MatchView, 'picture' | 'board'> => {
      const { hasSecrets } = this.terms;
      // A drawing shows the whole state, and may show the bot's cards.
      if (rules.drawing && !hasSecrets) return { picture: recordPicture(drawingOf(rules.drawing, () => state)) };
      if (rules.describe && (hasSecrets || !painter.board)) return {};
      const actionMask = Uint8Array.from({ length: rules.moves }, (_, move) => Number(legal.includes(move)));
      return { picture: painter.picture({ view: referee.observe(state, seat), actionMask }), board: painter.board };
    };
    this.draw = (position) => ({
      ...paint(position),
      text: describe(position.state, seat, position.legal).join('\n'),
    });
    this.playedBy = name;
    this.terms = loadTerms({ game, policy, level, seat, hasMemory: Boolean(options.memory), runtime: 'wasm' });
  }

  /** Begins the game, or passes on the person's choice. It returns once the person has to choose again. */
  async advance(choice?: unknown): Promise<Omit<MatchView, 'match'>> {
    if (this.sitting && choice !== 'hint' && choice !== 'undo' && !this.shown.legal.includes(choice as number))
      throw new UsageError('That move is not legal in this position.');
    this.news = [];
    const asked = new Promise<void>((resolve) => (this.onAsked = resolve));
    this.answer?.(choice as Choice);
    this.sitting ??= new Sitting(this.terms, this.person(), new AbortController().signal).run();
    await Promise.race([asked, this.sitting]);
    const { score, ...shown } = this.shown;
    return { ...shown, playedBy: this.playedBy, news: this.news.concat(score ?? []) };
  }

  close(): void {
    this.answer?.('quit');
    this.terms[Symbol.dispose]();
  }

  private person(): Person {
    return {
      say: (text) => void this.news.push(text.trim()),
      show: (position) => void (this.shown = { ...this.draw(position), legal: position.legal, score: position.score }),
      choose: () =>
        new Promise((resolve) => {
          this.answer = resolve;
          this.onAsked!();
        }),
    };
  }
}
