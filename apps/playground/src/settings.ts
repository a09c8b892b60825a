import { el, formatCount, setText } from '@rl/viewer';
import { methodName, type Method } from './games/starters.js';
import type { RunSettings } from './sandbox/index.js';

const MOST = 999_999_999;
const WHOLE_NUMBER = /^(\d+|\d{1,3}([,_]\d{3})+)$/;

/** A field for a whole number. Text that is not one stays in it, and so does the message, until the user mends it. */
class NumberField {
  readonly input: HTMLInputElement;
  readonly element: HTMLElement;
  readonly error: HTMLElement;

  constructor(
    private readonly label: string,
    private readonly rule: { readonly least: number; readonly isOptional: boolean },
  ) {
    const id = label.toLowerCase();
    // A field of type number would hide what is wrong from the page, and change at an arrow key or the mouse's wheel.
    this.input = el('input', { id, inputmode: 'numeric', autocomplete: 'off', 'aria-describedby': `${id}-error` });
    this.error = el('p', { id: `${id}-error`, class: 'message', role: 'alert', 'data-tone': 'bad' });
    this.element = el('div', { class: 'field' }, el('label', { for: id }, label), this.input);
    this.input.addEventListener('input', () => this.validate());
  }

  get text(): string {
    return this.input.value.trim();
  }

  set text(text: string) {
    this.input.value = text;
    this.validate();
  }

  get value(): number | undefined {
    return WHOLE_NUMBER.test(this.text) ? Number(this.text.replace(/[,_]/g, '')) : undefined;
  }

  get isValid(): boolean {
    const { value, rule } = this;
    return value === undefined ? rule.isOptional && this.text === '' : value >= rule.least && value <= MOST;
  }

  private validate(): void {
    const { least, isOptional } = this.rule;
    const range = `a whole number from ${least} to ${formatCount(MOST)}`;
    this.input.setAttribute('aria-invalid', String(!this.isValid));
    setText(this.error, this.isValid ? '' : `${this.label} must be ${isOptional ? `empty, or ${range}` : range}.`);
  }
}

/** The settings of the next run. They are in no form, so Enter starts nothing, and a change touches no run. */
export class Settings {
  private readonly list = el('select', { id: 'algorithm' });
  private readonly steps = new NumberField('Steps', { least: 1, isOptional: true });
  private readonly seed = new NumberField('Seed', { least: 0, isOptional: false });
  readonly fields = [
    el('div', { class: 'field' }, el('label', { for: 'algorithm' }, 'Algorithm'), this.list),
    this.steps.element,
    this.seed.element,
  ];
  readonly errors = [this.steps.error, this.seed.error];
  private methods: readonly Method[] = [];

  constructor(onChange: () => void) {
    this.list.addEventListener('change', () => this.showDefaultSteps());
    for (const field of this.fields) field.addEventListener('input', onChange);
  }

  get method(): Method {
    return this.methods[this.list.selectedIndex];
  }

  /** Offers a game's methods. `chosen` is selected if it is among them, and otherwise the first. */
  offer(methods: readonly Method[], chosen = methods[0]): void {
    if (methods === this.methods) return;
    this.methods = methods;
    this.list.replaceChildren(...methods.map((method) => new Option(method.title, methodName(method))));
    this.list.selectedIndex = Math.max(0, methods.indexOf(chosen));
    this.showDefaultSteps();
  }

  /** Takes the settings of an address. It returns false if that names an algorithm that is not on offer. */
  fill(query: URLSearchParams): boolean {
    const name = query.get('algorithm');
    const index = name === null ? 0 : this.methods.map(methodName).indexOf(name);
    this.list.selectedIndex = Math.max(0, index);
    this.steps.text = query.get('steps') ?? '';
    this.seed.text = query.get('seed') ?? '0';
    this.showDefaultSteps();
    return index >= 0;
  }

  /** The inverse of {@link fill}. */
  query(): Record<string, string> {
    const { steps, seed } = this;
    return { algorithm: methodName(this.method), seed: seed.text, ...(steps.text !== '' && { steps: steps.text }) };
  }

  /** The settings, unless a field is invalid. That one then gets the focus. */
  take(): RunSettings | undefined {
    const invalid = [this.steps, this.seed].find(({ isValid }) => !isValid);
    if (invalid) return void invalid.input.focus();
    const { title, ...settings } = this.method;
    return { ...settings, steps: this.steps.value ?? settings.steps, seed: this.seed.value! };
  }

  private showDefaultSteps(): void {
    const { steps } = this.method;
    this.steps.input.placeholder = steps === undefined ? 'Automatic' : formatCount(steps);
  }
}
