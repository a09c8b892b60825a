import { el, setText, type Child } from './dom.js';

/** A button. `primary` is the one thing to do next, `quiet` is small, and `danger` loses something. */
export function button(label: string, onClick: () => void, look?: 'primary' | 'quiet' | 'danger'): HTMLButtonElement {
  const element = el('button', { type: 'button', class: look }, label);
  element.addEventListener('click', () => onClick());
  return element;
}

/** A section under a heading. An array gives the title, and then what stands at the other end of its line. */
export function card(heading: string | readonly [string, ...Child[]], ...children: readonly Child[]): HTMLElement {
  const [title, ...beside] = typeof heading === 'string' ? [heading] : heading;
  const line = el('div', { class: 'heading' }, el('h2', {}, title), ...beside);
  return el('section', { class: 'card' }, line, ...children);
}

/** The top of a page: the logo, the title, and what stands at the other end of its line. */
export function pageHeader(title: string, ...beside: readonly Child[]): HTMLElement {
  return el('header', { class: 'masthead' }, el('h1', {}, title), ...beside);
}

/** A line that tells what has happened. Screen readers announce its changes, and it takes no room while empty. */
export class Message {
  readonly element: HTMLElement = el('p', { class: 'message', role: 'status' });

  /** Replaces the text. */
  show(text: string, tone: 'plain' | 'good' | 'warning' | 'bad' = 'plain'): void {
    this.element.dataset.tone = tone;
    setText(this.element, text);
  }
}

/** A few named figures in a row, which wraps where it has no room. */
export class Facts {
  readonly element: HTMLElement = el('dl', { class: 'facts' });

  /** Replaces the figures: `show({ Steps: '12,000' })`. One that is `undefined` is left out. */
  show(facts: Readonly<Record<string, string | undefined>>): void {
    const known = Object.entries(facts).filter((entry): entry is [string, string] => entry[1] !== undefined);
    const { children } = this.element;
    while (children.length > known.length) children[known.length].remove();
    while (children.length < known.length) this.element.append(el('div', {}, el('dt'), el('dd')));
    known.forEach((texts, index) => texts.forEach((text, part) => setText(children[index].children[part], text)));
  }
}
