import { el, setText } from './dom.js';
import { button } from './shell.js';

/** One button of a {@link Choice}. */
export interface ChoiceOption<Key extends string> {
  readonly key: Key;
  readonly label: string;
  readonly disabled?: boolean;
}

/** A row of buttons of which one is chosen. Unlike in a list, an arrow key never chooses by accident. */
export class Choice<Key extends string> {
  readonly element: HTMLElement;
  private readonly buttons = new Map<Key, HTMLButtonElement>();

  /** `onChange` hears of the user's choices only. */
  constructor(
    label: string,
    private readonly onChange: (key: Key) => void,
  ) {
    this.element = el('div', { class: 'choice', role: 'group', 'aria-label': label });
  }

  /** Replaces the options. A button that stays keeps the focus. */
  show(options: readonly ChoiceOption<Key>[], chosen: Key | undefined): void {
    for (const [key, element] of this.buttons) {
      if (options.some((option) => option.key === key)) continue;
      element.remove();
      this.buttons.delete(key);
    }
    options.forEach(({ key, label, disabled = false }, index) => {
      const element = this.buttons.get(key) ?? button(label, () => this.choose(key));
      this.buttons.set(key, element);
      setText(element, label);
      element.disabled = disabled;
      const present = this.element.children.item(index);
      if (present !== element) this.element.insertBefore(element, present);
    });
    this.mark(chosen);
  }

  private choose(key: Key): void {
    this.mark(key);
    this.onChange(key);
  }

  private mark(chosen: Key | undefined): void {
    for (const [key, element] of this.buttons) element.setAttribute('aria-pressed', String(key === chosen));
  }
}
