import { button, el, Message, setText, Stage } from '@rl/viewer';
import type { MatchSetup, MatchView as View } from '../protocol.js';
import { call, reason } from './client.js';
import { selectField } from './fields.js';
import { MovePad } from './move-pad.js';

const SEATS = ['First', 'Second', 'Third', 'Fourth'];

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
  private readonly pad: MovePad;
  private view?: View;
  private isWaiting = false;

  constructor(setup: MatchSetup) {
    const { levels, players } = setup;
    const level = selectField('Level', levels, levels.length - 1);
    const seat = selectField('You move', SEATS.slice(0, players));
    this.level = level.select;
    this.seat = seat.select;
    this.pad = new MovePad(setup, this.stage, (move) => this.choose(move));
    const help = el(
      'div',
      { class: 'row' },
      button('Hint', () => this.choose('hint')),
      button('Undo', () => this.choose('undo')),
    );
    const anew = el(
      'div',
      { class: 'row fields' },
      level.element,
      seat.element,
      button('New game', () => this.begin(), 'primary'),
    );
    const actions = el('div', { class: 'row fields apart' }, help, anew);
    this.element = el(
      'div',
      { class: 'view match' },
      this.playedBy,
      this.pad.element,
      this.message.element,
      actions,
      this.details,
    );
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

  private show(view: View): void {
    const { playedBy, picture, text, legal, news } = view;
    setText(this.playedBy, `You play against ${playedBy}.`);
    this.stage.element.hidden = !picture;
    this.stage.show(picture, 'The position, which is also given as text');
    this.details.hidden = !picture;
    if (!picture && this.text.parentElement === this.details) this.stage.element.after(this.text);
    setText(this.text, text);
    this.pad.show(view);
    this.message.show([...news, ...(legal.length > 0 ? ['Your move.'] : [])].join(' '));
  }
}
