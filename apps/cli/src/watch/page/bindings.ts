import type { Control, SoloSetup } from '../protocol.js';

/** What a control does while none of its keys is down: the index of an option, the last one again, or the game waits. */
export type Rest = number | 'last' | 'wait';

/** How a person works one control. */
export interface Binding {
  /** For each option, the `code` of its key, or an empty text. */
  readonly keys: string[];
  rest: Rest;
}

const [LEFT, UP, RIGHT, DOWN] = ['ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown'];
const NAMED = new Map(Object.entries({ left: LEFT, up: UP, right: RIGHT, down: DOWN }));
/** A spec does not say what an action means, so these are guesses from the number of actions. */
const USUAL: Readonly<Record<number, Binding>> = {
  2: { keys: [LEFT, RIGHT], rest: 0 },
  3: { keys: [LEFT, DOWN, RIGHT], rest: 1 },
  4: { keys: [UP, RIGHT, DOWN, LEFT], rest: 'last' },
  5: { keys: ['', UP, RIGHT, DOWN, LEFT], rest: 0 },
  6: { keys: ['', LEFT, UP, RIGHT, DOWN, 'Space'], rest: 0 },
};
/** For the lowest and the highest value of each of several controls. */
const PAIRS = [
  [LEFT, RIGHT],
  [DOWN, UP],
  ...['AD', 'SW', 'JL', 'KI', 'ZX', 'CV'].map((pair) => [...pair].map((letter) => `Key${letter}`)),
];
const DIGITS = 10;

function ofOnlyControl({ options }: Control, isTurnBased: boolean): Binding {
  const digits = options.map((_, index) => (index < DIGITS ? `Digit${index}` : ''));
  const { keys, rest } = USUAL[options.length] ?? { keys: digits, rest: options.length > DIGITS ? 'wait' : 0 };
  if (!isTurnBased) return { keys: [...keys], rest };
  const areDirections = options.length === NAMED.size && options.every(({ label }, index) => label === String(index));
  const keyFor = (label: string): string | undefined =>
    /^\d$/.test(label) ? `Digit${label}` : NAMED.get(label.toLowerCase());
  const own = options.map(({ label }) => keyFor(label));
  const guessed = areDirections ? keys : own.includes(undefined) ? digits : (own as string[]);
  return { keys: [...guessed], rest: 'wait' };
}

function ofOneAmongSeveral({ options }: Control, place: number): Binding {
  const [low, high] = PAIRS[place] ?? ['', ''];
  const last = options.length - 1;
  const keys = options.map((_, index) => (index === last ? high : index === 0 && last > 1 ? low : ''));
  return { keys, rest: Math.floor(last / 2) };
}

/** The bindings that a person starts with. */
export function usualBindings({ controls, isTurnBased }: SoloSetup): Binding[] {
  return controls.length === 1 ? [ofOnlyControl(controls[0], isTurnBased)] : controls.map(ofOneAmongSeveral);
}

const SYMBOLS = new Map(Object.entries({ [LEFT]: '←', [UP]: '↑', [RIGHT]: '→', [DOWN]: '↓' }));

/** What is written on a key. */
export const keyName = (code: string): string => SYMBOLS.get(code) ?? code.replace(/^(Key|Digit)/, '');

/** A press that comes while this many wait for their steps is dropped, so that the game does not lag behind the keys. */
const MOST_TAPS = 3;

/** The state of one control's keys. A press that is shorter than a step still counts for one. */
export class ControlState {
  private held: number[] = [];
  private taps: number[] = [];
  private last = 0;

  constructor(readonly binding: Binding) {}

  press(option: number): void {
    if (this.held.includes(option) && this.binding.rest !== 'wait') return;
    this.release(option);
    this.held.push(option);
    if (this.taps.length < MOST_TAPS) this.taps.push(option);
  }

  release(option: number): void {
    this.held = this.held.filter((other) => other !== option);
  }

  clear(): void {
    this.held = [];
    this.taps = [];
  }

  /** The option for the next step, or none if the game is to wait. */
  take(): number | undefined {
    const { rest } = this.binding;
    if (rest === 'wait') return this.taps.shift();
    return (this.last = this.taps.shift() ?? this.held.at(-1) ?? (rest === 'last' ? this.last : rest));
  }
}
