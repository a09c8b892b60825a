import { el, setText } from '@rl/viewer';
import type { Control, SoloSetup } from '../protocol.js';
import { ControlState, keyName, usualBindings, type Binding, type Rest } from './bindings.js';
import { markUnavailable, selectField } from './fields.js';

/** A control with more options has only its buttons to choose from, beside its first keys. */
const MOST_KEY_FIELDS = 20;

/** A browser may refuse its storage, and the keys then last until the page is closed. */
function stored<T>(access: (storage: Storage) => T): T | undefined {
  try {
    return access(localStorage);
  } catch {
    return undefined;
  }
}

/** The buttons and keys with which a person chooses actions. The keys can be changed, and are kept for each game. */
export class Keypad {
  readonly buttons = el('div', { class: 'view' });
  readonly settings = el('details', {}, el('summary', {}, 'Change the keys'));
  private readonly states: ControlState[];
  private readonly storageKey: string;
  private readonly optionButtons: HTMLElement[][] = [];
  /** Each writes a key's name where it is shown. */
  private readonly relabels: (() => void)[] = [];

  constructor(
    title: string,
    setup: SoloSetup,
    private readonly onPress: () => void,
  ) {
    this.storageKey = JSON.stringify(['rl keys', title, setup.controls.map(({ options }) => options.length)]);
    const kept = stored((storage) => JSON.parse(storage.getItem(this.storageKey) ?? 'null') as Binding[] | null);
    this.states = (kept ?? usualBindings(setup)).map((binding) => new ControlState(binding));
    setup.controls.forEach((control, place) => {
      this.buttons.append(this.buttonRow(control, this.states[place]));
      this.settings.append(this.settingsRow(control, this.states[place].binding));
    });
    this.settings.append(el('p', { class: 'note' }, 'In a field, press its new key, or Backspace for none.'));
    this.relabel();
  }

  /** Whether the game takes one step for each press, at whatever pace. */
  get isStepwise(): boolean {
    return this.states.some(({ binding }) => binding.rest === 'wait');
  }

  /** Hears the keys while the focus is in an element. */
  listen(area: HTMLElement): void {
    const forKey = (event: KeyboardEvent, act: (state: ControlState, option: number) => void): void => {
      for (const state of this.states) {
        const option = event.code === '' ? -1 : state.binding.keys.indexOf(event.code);
        if (option < 0) continue;
        event.preventDefault();
        act(state, option);
      }
    };
    area.addEventListener('keydown', (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey)
        forKey(event, (state, option) => this.press(state, option));
    });
    area.addEventListener('keyup', (event) => forKey(event, (state, option) => state.release(option)));
  }

  /** The index of an option for each control, or none if the game is to wait. */
  take(): number[] | undefined {
    const options = this.states.map((state) => state.take());
    return options.includes(undefined) ? undefined : (options as number[]);
  }

  clear(): void {
    for (const state of this.states) state.clear();
  }

  showLegal(legal: readonly boolean[] | undefined): void {
    this.optionButtons[0].forEach((element, option) => markUnavailable(element, legal?.[option] === false));
  }

  private press(state: ControlState, option: number): void {
    state.press(option);
    this.onPress();
  }

  private buttonRow({ name, options }: Control, state: ControlState): HTMLElement {
    const buttons = options.map(({ label }, option) => {
      const key = el('kbd');
      const element = el('button', { type: 'button' }, label, ' ', key);
      this.relabels.push(() => setText(key, keyName(state.binding.keys[option])));
      element.addEventListener('pointerdown', () => this.press(state, option));
      for (const type of ['pointerup', 'pointerleave']) element.addEventListener(type, () => state.release(option));
      element.addEventListener('click', ({ detail }) => {
        // From the keyboard or a screen reader, which send no pointer events.
        if (detail > 0) return;
        this.press(state, option);
        state.release(option);
      });
      return element;
    });
    this.optionButtons.push(buttons);
    const title = name || 'Action';
    return el(
      'div',
      { class: 'row keys', role: 'group', 'aria-label': title },
      el('span', { class: 'note' }, title),
      ...buttons,
    );
  }

  private settingsRow({ name, options }: Control, binding: Binding): HTMLElement {
    const title = name || 'Action';
    const fields = options.slice(0, MOST_KEY_FIELDS).map(({ label }, option) => {
      const input = el('input', { size: 6, readonly: true });
      this.relabels.push(() => (input.value = keyName(binding.keys[option])));
      input.addEventListener('keydown', (event) => {
        if (['Tab', 'Shift', 'Escape'].includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        this.bind(binding, option, event.key === 'Backspace' ? '' : event.code);
      });
      return el('label', { class: 'field' }, `${title} ${label}`, input);
    });
    const rests: [Rest, string][] = [
      ...(this.states.length === 1 ? [['wait', 'The game waits'] as [Rest, string]] : []),
      ['last', 'The last one again'],
      ...options.map(({ label }, option): [Rest, string] => [option, `${title} ${label}`]),
    ];
    const chosen = rests.findIndex(([rest]) => rest === binding.rest);
    const { element, select } = selectField(
      `${name ? `${name} with` : 'With'} no key down`,
      rests.map(([, label]) => label),
      chosen,
    );
    select.addEventListener('change', () => {
      [binding.rest] = rests[select.selectedIndex];
      this.keep();
    });
    return el('div', { class: 'row fields' }, ...fields, element);
  }

  private bind(binding: Binding, option: number, code: string): void {
    for (const {
      binding: { keys },
    } of this.states)
      if (keys.includes(code)) keys[keys.indexOf(code)] = '';
    binding.keys[option] = code;
    this.relabel();
    this.keep();
  }

  private relabel(): void {
    for (const relabel of this.relabels) relabel();
  }

  private keep(): void {
    stored((storage) => storage.setItem(this.storageKey, JSON.stringify(this.states.map(({ binding }) => binding))));
  }
}
