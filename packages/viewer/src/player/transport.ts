import { el } from '../dom.js';
import { formatCount } from '../format.js';

const SVG = 'http://www.w3.org/2000/svg';
const ICONS = {
  play: 'M7 4v16l13-8z',
  pause: 'M6 4h4.5v16H6zM13.5 4H18v16h-4.5z',
  back: 'M6 6h2.5v12H6zM18 6v12l-9-6z',
  forward: 'M15.5 6H18v12h-2.5zM6 6v12l9-6z',
};
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

function iconButton(label: string, icon: string, onClick: () => void): HTMLButtonElement {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', icon);
  const element = el('button', { type: 'button', 'aria-label': label, title: label }, svg);
  element.addEventListener('click', onClick);
  return element;
}

/** What the user asks of a player. */
interface Requests {
  index(): number;
  toggle(): void;
  /** Pauses at a moment, which may lie outside the episode. */
  stopAt(index: number): void;
}

/** A player's buttons, speed and scrubber, and their keys. */
export class Transport {
  readonly element: HTMLElement;
  private readonly toggle: HTMLButtonElement;
  private readonly back: HTMLButtonElement;
  private readonly forward: HTMLButtonElement;
  private readonly scrubber = el('input', { type: 'range', min: 0, max: 0, value: 0, 'aria-label': 'Step' });
  private readonly speeds = el(
    'select',
    { 'aria-label': 'Speed', title: 'Speed' },
    ...SPEEDS.map((speed) => el('option', { value: speed, selected: speed === 1 }, `${speed}×`)),
  );

  constructor(private readonly requests: Requests) {
    this.toggle = iconButton('Play episode', ICONS.play, () => requests.toggle());
    this.back = iconButton('Step back', ICONS.back, () => requests.stopAt(requests.index() - 1));
    this.forward = iconButton('Step forward', ICONS.forward, () => requests.stopAt(requests.index() + 1));
    this.element = el('div', { class: 'transport' }, this.back, this.toggle, this.forward, this.speeds, this.scrubber);
    this.scrubber.addEventListener('input', () => requests.stopAt(this.scrubber.valueAsNumber));
    this.element.addEventListener('keydown', (event) => this.press(event));
  }

  /** The chosen multiple of the game's own pace. */
  get speed(): number {
    return Number(this.speeds.value);
  }

  show(index: number, length: number, isPlaying: boolean): void {
    const last = Math.max(length - 1, 0);
    const label = isPlaying ? 'Pause episode' : 'Play episode';
    if (this.toggle.title !== label) {
      this.toggle.title = label;
      this.toggle.setAttribute('aria-label', label);
      this.toggle.querySelector('path')!.setAttribute('d', isPlaying ? ICONS.pause : ICONS.play);
    }
    // A control that is `disabled` loses the focus, as when the user steps to an end or the next episode is awaited.
    this.back.setAttribute('aria-disabled', String(length === 0 || (index === 0 && !isPlaying)));
    this.forward.setAttribute('aria-disabled', String(length === 0 || (index === last && !isPlaying)));
    this.toggle.setAttribute('aria-disabled', String(length === 0));
    this.scrubber.max = String(last);
    this.scrubber.value = String(index);
    this.scrubber.setAttribute('aria-valuetext', `${formatCount(index)} of ${formatCount(last)}`);
  }

  /** Adds the keys that the focused control does not have by itself. */
  private press(event: KeyboardEvent): void {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || target === this.speeds) return;
    const moves: Record<string, number> = {
      ArrowLeft: this.requests.index() - 1,
      ArrowRight: this.requests.index() + 1,
      Home: 0,
      End: Infinity,
    };
    if (key === ' ' && target === this.scrubber) this.requests.toggle();
    else if (Object.hasOwn(moves, key)) this.requests.stopAt(moves[key]);
    else return;
    event.preventDefault();
  }
}
