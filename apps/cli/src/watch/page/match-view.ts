import { button, el, Message, setText, Stage } from '@rl/viewer';
import type { MatchSetup, MatchView as View } from '../protocol.js';
import { call, reason } from './client.js';
import { markUnavailable, selectField } from './fields.js';

const SEATS = ['First', 'Second', 'Third', 'Fourth'];
/** Of more moves than this, only the legal ones are shown, unless they lie as on a board. */
const MOST_SHOWN_MOVES = 24;

/** A game against the bot. */
export class MatchView {
  readonly element: HTMLElement;
  private readonly stage = new Stage();
  private readonly playedBy = el('p', { class: 'note' });
  private readonly text = el('pre', { class: 'board', tabindex: 0 });
  private readonly details = el('details', {}, el('summary', {}, 'The position as text'), this.text);
  private readonly message = new Message();
  private readonly level: HTMLSelectElement;
  private readonly seat: HTMLSelectElement;
  private readonly moves: HTMLElement[];
  private view?: View;
  private isWaiting = false;

  constructor(private readonly setup: MatchSetup) {
    const { levels, players, moves, columns } = setup;
    const level = selectField('Level', levels, levels.length - 1);
    const seat = selectField('You move', SEATS.slice(0, players));
    this.level = level.select;
    this.seat = seat.select;
    this.moves = moves.map(({ label, value }) => button(label, () => this.choose(value)));
    const pad = el('div', { class: columns ? 'moves' : 'row', role: 'group', 'aria-label': 'Your move' }, ...this.moves);
    if (columns) pad.style.setProperty('--columns', String(columns));
    const actions = el(
      'div',
      { class: 'row fields' },
      button('Hint', () => this.choose('hint')),
      button('Undo', () => this.choose('undo')),
      level.element,
      seat.element,
      button('New game', () => this.begin(), 'primary'),
    );
    this.element = el('div', { class: 'view' }, this.playedBy, this.stage.element, pad, this.message.element, actions, this.details);
    this.stage.showNote('Starting the game…');
  }

  enter(): void {
    if (!this.view) this.begin();
  }

  leave(): void {}

  private begin(): void {
    void this.ask(() => call('/match', { level: this.level.value, seat: this.seat.selectedIndex }));
  }

  private choose(choice: number | 'hint' | 'undo'): void {
    const { view } = this;
    if (view && (typeof choice === 'string' || view.legal.includes(choice)))
      void this.ask(() => call('/move', { match: view.match, choice }));
  }

  private async ask(request: () => Promise<View>): Promise<void> {
    if (this.isWaiting) return;
    this.isWaiting = true;
    this.message.show('The bot is thinking…');
    try {
      this.show((this.view = await request()));
    } catch (error) {
      if (!this.view) this.stage.showNote('No game has begun.');
      this.message.show(reason(error), 'bad');
    } finally {
      this.isWaiting = false;
    }
  }

  private show({ playedBy, picture, text, legal, news }: View): void {
    const { moves, columns } = this.setup;
    setText(this.playedBy, `You play against ${playedBy}.`);
    this.stage.element.hidden = !picture;
    this.stage.show(picture, 'The position, which is also given as text');
    this.details.open ||= !picture;
    if (!picture && this.details.previousElementSibling !== this.stage.element) this.stage.element.after(this.details);
    setText(this.text, text);
    this.moves.forEach((element, place) => {
      const isLegal = legal.includes(moves[place].value);
      markUnavailable(element, !isLegal);
      element.hidden = !isLegal && !columns && moves.length > MOST_SHOWN_MOVES && element !== document.activeElement;
    });
    this.message.show([...news, ...(legal.length > 0 ? ['Your move.'] : [])].join(' '));
  }
}
