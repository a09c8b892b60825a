import { el } from './dom.js';

/** One thing that a run has to say. A `Finding` of `@rl/trainers` fits. */
export interface AdviceItem {
  /** `no-better-than-random` is shown as a warning. */
  readonly kind?: string;
  readonly message: string;
  /** A command that follows the advice. */
  readonly command?: string;
}

/** Each word is a box, or a narrow screen would break a line within `--steps`. */
const commandLine = (command: string): HTMLElement =>
  el('code', {}, ...command.split(/( )/).map((word) => (word === ' ' ? word : el('span', {}, word))));

/** What a run has found, and what to do next. */
export class Advice {
  readonly element: HTMLElement = el('div', { class: 'advice' });
  private shown?: string;

  /** Replaces the advice. `whenEmpty` is what to say if there is none. */
  show(items: readonly AdviceItem[], whenEmpty = 'The run has no advice.'): void {
    // A page calls this at every report, while the user may be selecting a command.
    const key = JSON.stringify([items, whenEmpty]);
    if (key === this.shown) return;
    this.shown = key;
    const lines = items.map(({ kind, message, command }) =>
      el(
        'li',
        { 'data-tone': kind === 'no-better-than-random' ? 'warning' : undefined },
        el('p', {}, message),
        command !== undefined && el('pre', {}, commandLine(command)),
      ),
    );
    this.element.replaceChildren(lines.length > 0 ? el('ul', {}, ...lines) : el('p', { class: 'note' }, whenEmpty));
  }
}
