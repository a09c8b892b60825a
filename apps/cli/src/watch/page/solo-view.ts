import { Advice, button, el, formatCount, formatNumber, Message, setText, Stage } from '@rl/viewer';
import type { Moment, SoloSetup, SoloView as View } from '../protocol.js';
import { call, reason } from './client.js';
import { selectField } from './fields.js';
import { Keypad } from './keypad.js';

const SPEEDS = { 'Full speed': 1, 'Half speed': 0.5, 'Quarter speed': 0.25 };
/** Saving writes the whole file, so a game that waits for each move is not saved after each. */
const SAVING_MS = 500;
const WAITING = 'The game waits for your first key. Escape pauses it.';

const counted = (count: number, thing: string): string => `${formatCount(count)} ${thing}${count === 1 ? '' : 's'}`;

/** A game that a person plays alone. Each step is a call of the server, which records it. */
export class SoloView {
  readonly element: HTMLElement;
  private readonly stage = new Stage();
  private readonly position = el('p', { class: 'note' });
  private readonly message = new Message();
  private readonly dataset = new Advice();
  private readonly speed = selectField('Speed', Object.keys(SPEEDS));
  private readonly keypad: Keypad;
  private readonly area: HTMLElement;
  private view?: View;
  private saving?: ReturnType<typeof setTimeout>;
  private isRunning = false;
  /** Whether `run` is under way, which it is for up to a step after a pause. */
  private isStepping = false;

  constructor(title: string, setup: SoloSetup) {
    this.keypad = new Keypad(title, setup, () => void this.run());
    const named = { role: 'application', 'aria-label': 'The game, played with the keys', tabindex: 0 };
    this.area = el('div', { class: 'view', ...named }, this.stage.element, this.position, this.keypad.buttons);
    this.keypad.listen(this.area);
    this.area.addEventListener('keydown', ({ key, repeat }) => {
      if (key === 'Escape') this.pause();
      else if (key === 'Enter' && !repeat && this.view?.isOver) void this.enter({});
    });
    this.area.addEventListener('focusout', ({ relatedTarget }) => {
      if (!this.area.contains(relatedTarget as Node | null)) this.pause();
    });
    const again = button('New episode', () => void this.enter({}));
    const anew = button('Begin a new dataset', () => void this.save({ anew: true }));
    const actions = el('div', { class: 'row fields' }, again, anew, this.speed.element);
    this.element = el(
      'div',
      { class: 'view' },
      this.area,
      this.message.element,
      actions,
      this.keypad.settings,
      this.dataset.element,
    );
    this.dataset.show([], 'What you play is saved as a dataset in the folder of the run.');
  }

  /** Takes over at a moment. Without one, it goes on with the person's last game. */
  async enter(moment?: Moment): Promise<void> {
    this.area.focus();
    if (!moment && this.view) return;
    this.view = undefined;
    this.stage.showNote('Starting the game…');
    try {
      const view = await call('/take-over', moment ?? {});
      this.message.show(WAITING);
      this.keypad.clear();
      this.show(view);
    } catch (error) {
      this.stage.showNote('The game could not be played.');
      this.message.show(reason(error), 'bad');
    }
  }

  leave(): void {
    this.pause();
  }

  private show(view: View): void {
    this.view = view;
    this.stage.show(view.picture, `The game at step ${formatCount(view.step)}`);
    setText(this.position, `Step ${formatCount(view.step)} · Return ${formatNumber(view.return)}`);
    this.keypad.showLegal(view.legal);
    if (view.isOver)
      this.message.show(`The episode is over, with a return of ${formatNumber(view.return)}. Enter begins another.`);
  }

  private pause(): void {
    this.keypad.clear();
    if (this.isRunning) this.message.show('Paused. A key of the game goes on.');
    this.isRunning = false;
  }

  private async run(): Promise<void> {
    if (!this.view || this.view.isOver) return;
    this.isRunning = true;
    this.message.show('');
    if (this.isStepping) return;
    this.isStepping = true;
    try {
      for (let due = performance.now(); this.isRunning && (await this.step());) {
        if (this.keypad.isStepwise) continue;
        const stepMs = 1000 / (this.view.stepsPerSecond * Object.values(SPEEDS)[this.speed.select.selectedIndex]);
        due = Math.max(due + stepMs, performance.now());
        await new Promise((resume) => setTimeout(resume, due - performance.now()));
      }
      clearTimeout(this.saving);
      this.saving = setTimeout(() => void this.save(), SAVING_MS);
    } catch (error) {
      this.message.show(reason(error), 'bad');
    }
    this.isStepping = false;
    this.isRunning = false;
  }

  /** Takes a step if the keys ask for a legal one. Returns whether the game goes on. */
  private async step(): Promise<boolean> {
    const { view } = this;
    const options = this.keypad.take();
    if (!view || !options) return false;
    if (view.legal?.[options[0]] === false) {
      this.message.show('That action is not legal now.', 'warning');
      return false;
    }
    const next = await call('/act', { game: view.game, options });
    // A new episode was asked for meanwhile.
    if (this.view !== view) return false;
    this.show(next);
    return !next.isOver;
  }

  private async save({ anew = false } = {}): Promise<void> {
    try {
      const { saved } = await call('/save', { anew });
      if (!saved) return;
      const played = `${counted(saved.steps, 'step')} in ${counted(saved.episodes, 'episode')}`;
      const next = anew ? ' What you play next goes into a new file.' : '';
      const message = `${saved.path} holds your ${played}.${next} To train an agent that imitates them:`;
      this.dataset.show([{ message, command: saved.command }]);
    } catch (error) {
      this.message.show(`Your play is not saved: ${reason(error)}`, 'bad');
    }
  }
}
