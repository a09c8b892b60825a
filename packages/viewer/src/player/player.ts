import type { Replay, ReplayStep } from '@rl/envs/replay';
import { el, prefersReducedMotion, setText } from '../dom.js';
import { formatCount, formatNumber } from '../format.js';
import { Inspector } from '../inspector/inspector.js';
import { Stage } from './stage.js';
import { Transport } from './transport.js';

/** How long an episode's last picture stays. */
const LAST_PICTURE_MS = 700;
/** A playback that is further behind, as after its tab was hidden, does not hurry to catch up. */
const MOST_LAG_MS = 100;
const FRAME_MS = 16;
/** A new speed takes effect within this time. */
const MOST_SLEEP_MS = 250;
/** The least times from one picture to the next, and from one showing of the position, which lays the page out anew. */
const THRIFTY_MS = { picture: 50, position: 450 };

/** What a {@link Player} is made with. */
export interface PlayerOptions {
  /** Its name for screen readers, which tells two players on a page apart. Default `Episode`. */
  readonly label?: string;
  /** Whether it plays without being asked to. Default true, but it never does if the user prefers reduced motion. */
  readonly autoplay?: boolean;
  /** Called when a finished episode has played through, to show the next. Without it, the episode starts again. */
  readonly onEnd?: () => void;
  /** Called when another moment is shown, and when the player starts or pauses. */
  readonly onStep?: (index: number) => void;
}

/** How {@link Player.show} presents an episode. */
export interface ShowOptions {
  /** Who plays, such as `After 20,000 steps`. */
  readonly caption?: string;
  /** Whether {@link Player.append} will bring more of it. The player then waits at the newest moment. */
  readonly growing?: boolean;
  /** Pauses, or plays unless the user prefers reduced motion. By default, it goes on as it was. */
  readonly paused?: boolean;
}

/** Plays an episode, recorded or still growing, and explains the step at which it is paused. */
export class Player {
  readonly element: HTMLElement;
  readonly stage: Stage = new Stage();
  /** It lies under the controls, unless a page moves its element elsewhere. */
  readonly inspector: Inspector = new Inspector();
  /** Whether a run needs the processor. It then plays at the same pace, but shows at most 20 pictures a second. */
  isThrifty = false;
  private readonly transport: Transport;
  private readonly caption = el('span', { class: 'actor' });
  private readonly position = el('span', { class: 'position', 'aria-atomic': 'true' });
  private readonly problem = el('p', { class: 'message', 'data-tone': 'warning', hidden: true });
  private steps: ReplayStep[] = [];
  private stepsPerSecond = 30;
  private isGrowing = false;
  private shown = 0;
  private playing: boolean;
  /** When the shown moment began. */
  private shownAt = 0;
  private positionShownAt = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private request = 0;

  constructor(private readonly options: PlayerOptions = {}) {
    this.playing = (options.autoplay ?? true) && !prefersReducedMotion();
    this.transport = new Transport({
      index: () => this.shown,
      toggle: () => this.length > 0 && (this.playing ? this.pause() : this.play()),
      stopAt: (index) => {
        if (this.length === 0) return;
        this.playing = false;
        this.seek(index);
      },
    });
    this.element = el(
      'div',
      { class: 'player', role: 'group', 'aria-label': options.label ?? 'Episode' },
      this.stage.element,
      this.transport.element,
      el('p', { class: 'caption' }, this.caption, this.position),
      this.problem,
      this.inspector.element,
    );
    this.clear('There is no episode yet.');
  }

  get isPlaying(): boolean {
    return this.playing;
  }

  /** Which of the episode's moments is shown. */
  get index(): number {
    return this.shown;
  }

  /** How many moments it holds. */
  get length(): number {
    return this.steps.length;
  }

  /** Shows an episode from its start. One that comes from code that is not trusted must have passed `checkReplay`. */
  show(episode: Pick<Replay, 'stepsPerSecond' | 'steps'>, { caption = '', growing, paused }: ShowOptions = {}): void {
    this.steps = [...episode.steps];
    this.stepsPerSecond = episode.stepsPerSecond;
    this.isGrowing = growing ?? false;
    if (paused !== undefined) this.playing = !paused && (this.playing || !prefersReducedMotion());
    setText(this.caption, caption);
    this.seek(0);
  }

  /** Adds to a growing episode. By default it goes on growing until a moment has an `ending`. */
  append(steps: readonly ReplayStep[], { growing }: Pick<ShowOptions, 'growing'> = {}): void {
    const wasEmpty = this.length === 0;
    for (const step of steps) this.steps.push(step);
    this.isGrowing = growing ?? this.steps.at(-1)?.ending === undefined;
    if (wasEmpty && this.length > 0) this.seek(0);
    else this.showPosition();
  }

  /** Drops the episode, and shows a sentence in its place. */
  clear(note: string): void {
    this.steps = [];
    this.shown = 0;
    this.isGrowing = false;
    this.stage.showNote(note);
    this.inspector.clear();
    this.problem.hidden = true;
    setText(this.caption, '');
    this.showPosition();
  }

  /** Plays on, or from the start if the episode is at its end. */
  play(): void {
    this.playing = true;
    this.seek(this.shown === this.length - 1 && !this.isGrowing ? 0 : this.shown);
  }

  pause(): void {
    this.playing = false;
    this.seek(this.shown);
  }

  /** Shows a moment, or the nearest that there is. */
  seek(index: number): void {
    this.shownAt = performance.now();
    this.present(Math.max(0, Math.min(index, this.length - 1)));
  }

  private present(index: number, withPosition = true): void {
    this.shown = index;
    if (withPosition) this.showPosition();
    const step = this.steps.at(index);
    if (step === undefined) return;
    this.stage.show(step.picture, `The game at step ${formatCount(step.step)}`);
    this.problem.hidden = step.problem === undefined;
    setText(this.problem, step.problem ?? '');
    if (this.playing) this.inspector.clear('Pause to see what the agent observes, and how it chooses.');
    else this.inspector.show({ steps: this.steps }, index);
    this.options.onStep?.(index);
  }

  /** Also keeps the clock going, since whatever starts a playback or gives it more to play comes through here. */
  private showPosition(): void {
    this.positionShownAt = performance.now();
    const step = this.steps.at(this.shown);
    const end = step === undefined || this.isGrowing ? '' : ` of ${formatCount(this.steps.at(-1)!.step)}`;
    this.position.setAttribute('aria-live', this.playing ? 'off' : 'polite');
    setText(this.position, step ? `Step ${formatCount(step.step)}${end} · Return ${formatNumber(step.return)}` : '');
    this.transport.show(this.shown, this.length, this.playing && step !== undefined);
    this.wake();
  }

  /** A slow game sleeps between its steps. The animation frame then keeps a hidden tab from playing. */
  private wake(afterMs = 0): void {
    clearTimeout(this.timer);
    if (!this.playing || this.length === 0) return;
    cancelAnimationFrame(this.request);
    if (afterMs > 0) this.timer = setTimeout(() => this.wake(), afterMs);
    else this.request = requestAnimationFrame(() => this.tick());
  }

  private tick(): void {
    if (!this.playing || this.length === 0) return;
    const now = performance.now();
    const stepMs = 1000 / (this.stepsPerSecond * this.transport.speed);
    const ahead = this.length - 1 - this.shown;
    if (ahead === 0 && this.isGrowing) return;
    const leftMs = this.shownAt + (ahead === 0 ? Math.max(LAST_PICTURE_MS, stepMs) : stepMs) - now;
    if (leftMs > 0) return this.wake(Math.min(leftMs - FRAME_MS, MOST_SLEEP_MS));
    if (ahead === 0) return this.options.onEnd ? this.options.onEnd() : this.seek(0);
    this.shownAt = Math.max(this.shownAt, now - stepMs - MOST_LAG_MS);
    const count = Math.min(ahead, Math.max(1, Math.floor((now - this.shownAt) / stepMs)));
    this.shownAt += count * stepMs;
    const mayLag = this.isThrifty && count < ahead && now - this.positionShownAt < THRIFTY_MS.position;
    const nextMs = Math.max(this.shownAt + stepMs - now, this.isThrifty ? THRIFTY_MS.picture : 0);
    this.present(this.shown + count, !mayLag);
    this.wake(Math.min(nextMs - FRAME_MS, MOST_SLEEP_MS));
  }
}
