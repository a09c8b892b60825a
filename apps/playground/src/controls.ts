import { button, el, Message, setText } from '@rl/viewer';

/** What the page is doing with a game. */
export type Phase = 'idle' | 'checking' | 'training' | 'paused';

/** What the buttons do. */
export interface Commands {
  check(): void;
  train(): void;
  togglePause(): void;
  stop(): void;
}

/** A button that keeps the focus while it cannot be used, which a disabled one would lose. */
function command(label: string, act: () => void, look?: 'primary'): HTMLButtonElement {
  const element = button(label, () => element.getAttribute('aria-disabled') === 'true' || act(), look);
  return element;
}

/** The buttons and the status. Each button has one job and one place, so a late click cannot land on another. */
export class Controls {
  readonly status = new Message();
  readonly progress = el('progress', { value: 0, 'aria-label': 'Share of the run that is done' });
  readonly buttons: HTMLElement;
  private readonly check: HTMLElement;
  private readonly train: HTMLElement;
  private readonly pause: HTMLElement;
  private readonly stop: HTMLElement;

  constructor(commands: Commands) {
    this.status.element.id = 'status';
    this.check = command('Check', commands.check);
    this.train = command('Train', commands.train, 'primary');
    this.pause = command('Pause', commands.togglePause);
    this.stop = command('Stop', commands.stop);
    this.buttons = el('div', { class: 'commands' }, this.check, this.train, this.pause, this.stop);
  }

  /** `isStuck` says that the game on the stage does not answer, so there is something to stop in any phase. */
  show(phase: Phase, isStuck: boolean): void {
    const allow = (element: HTMLElement, isAllowed: boolean): void =>
      element.setAttribute('aria-disabled', String(!isAllowed));
    allow(this.check, phase === 'idle');
    allow(this.train, phase === 'idle');
    allow(this.pause, phase === 'training' || phase === 'paused');
    allow(this.stop, phase !== 'idle' || isStuck);
    setText(this.pause, phase === 'paused' ? 'Resume' : 'Pause');
    if (phase === 'idle') this.showShare(undefined);
  }

  /** Shows the share of a run that is done, or no bar if that is not known. */
  showShare(share: number | undefined): void {
    this.progress.hidden = share === undefined;
    this.progress.value = share ?? 0;
  }
}
