import { button, el, formatCount, formatNumber, Message, Player, setText } from '@rl/viewer';
import type { Extremes, Moment, Stretch } from '../protocol.js';
import { call, reason, Unreachable } from './client.js';

/** So much playback is fetched ahead. */
const AHEAD_SECONDS = 1;

/** Hears where a person wants to take over. There is none for a game that nobody can play alone. */
type TakeOver = ((moment: Moment) => void) | undefined;

function takeOverButton(onTakeOver: TakeOver, moment: () => Moment): HTMLElement | undefined {
  return onTakeOver && button('Take over from here', () => onTakeOver(moment()), 'primary');
}

/** The inspector comes last, so that a pause does not move the buttons. */
const layOut = (playedBy: HTMLElement, player: Player, message: Message, actions: HTMLElement): HTMLElement =>
  el('div', { class: 'view' }, playedBy, player.element, message.element, actions, player.inspector.element);

/** The agent's episodes, one after another. Steps are fetched as the player uses them up, so a pause stops the game. */
export class LiveView {
  readonly element: HTMLElement;
  private readonly player = new Player({
    label: 'The agent',
    onEnd: () => void this.fetch(),
    onStep: () => this.topUp(),
  });
  private readonly playedBy = el('p', { class: 'note' });
  private readonly message = new Message();
  private latest?: Stretch;
  private isFetching = false;
  private wantsNext = false;
  private wasPlaying = false;

  constructor(onTakeOver: TakeOver) {
    const moment = (): Moment => (this.latest ? { episode: this.latest.episode, step: this.player.index } : {});
    const next = button('Next episode', () => void this.fetch());
    const actions = el('div', { class: 'row' }, takeOverButton(onTakeOver, moment), next);
    this.element = layOut(this.playedBy, this.player, this.message, actions);
    this.player.clear('Starting the game…');
  }

  set isTraining(isTraining: boolean) {
    this.player.isThrifty = isTraining;
  }

  enter(): void {
    if (!this.latest) void this.fetch();
    else if (this.wasPlaying) this.player.play();
  }

  leave(): void {
    this.wasPlaying = this.player.isPlaying;
    this.player.pause();
  }

  private topUp(): void {
    const { latest, player } = this;
    if (latest && !latest.isLast && player.length - player.index <= Math.max(AHEAD_SECONDS * latest.stepsPerSecond, 2))
      void this.fetch(latest.episode);
  }

  /** More of an episode, or else the start of a new one. */
  private async fetch(episode?: number): Promise<void> {
    if (this.isFetching) return void (this.wantsNext ||= episode === undefined);
    this.isFetching = true;
    this.wantsNext = false;
    try {
      const stretch = await call('/steps', { episode });
      this.latest = stretch;
      const growing = !stretch.isLast;
      if (stretch.episode === episode) this.player.append(stretch.steps, { growing });
      else this.player.show(stretch, { growing });
      setText(this.playedBy, `Played by ${stretch.playedBy}.`);
      this.message.show('');
    } catch (error) {
      this.latest &&= { ...this.latest, isLast: true };
      if (!this.latest) this.player.clear('The game could not be played.');
      // The page's header says that already.
      if (!(error instanceof Unreachable)) this.message.show(reason(error), 'bad');
      return;
    } finally {
      this.isFetching = false;
    }
    if (this.wantsNext) void this.fetch();
    else this.topUp();
  }
}

/** The best and the worst of some episodes of one policy. */
export class ExtremesView {
  readonly element: HTMLElement;
  private readonly player = new Player({ label: 'A recorded episode', onEnd: () => this.player.pause() });
  private readonly playedBy = el('p', { class: 'note' });
  private readonly message = new Message();
  private readonly again = button('Use the newest policy', () => void this.fetch());
  private extremes?: Extremes;
  private which: 'best' | 'worst' = 'best';
  private isFetching = false;

  constructor(onTakeOver: TakeOver) {
    const moment = (): Moment =>
      this.extremes ? { episode: this.extremes[this.which].episode, isExtreme: true, step: this.player.index } : {};
    const actions = el('div', { class: 'row' }, takeOverButton(onTakeOver, moment), this.again);
    this.element = layOut(this.playedBy, this.player, this.message, actions);
  }

  /** Has them played again on the next visit, if the agent is still learning. */
  expire(): void {
    if (!this.extremes?.isFinal) this.extremes = undefined;
  }

  enter(which: 'best' | 'worst'): void {
    this.which = which;
    if (this.extremes) this.show(this.extremes);
    else void this.fetch();
  }

  leave(): void {
    this.player.pause();
  }

  private show(extremes: Extremes): void {
    const { episodes, playedBy } = extremes;
    const { replay } = extremes[this.which];
    this.again.hidden = extremes.isFinal && this.again !== document.activeElement;
    const result = `a return of ${formatNumber(replay.return)}${replay.steps.at(-1)!.ending ? '' : ' when it was cut short'}`;
    setText(
      this.playedBy,
      `The ${this.which} of ${formatCount(episodes)} episodes, with ${result}. Played by ${playedBy}.`,
    );
    this.player.show(replay, { paused: Boolean(this.element.hidden) });
  }

  private async fetch(): Promise<void> {
    if (this.isFetching) return;
    this.isFetching = true;
    this.extremes = undefined;
    this.message.show('');
    setText(this.playedBy, '');
    this.player.clear('Playing some episodes…');
    try {
      this.show((this.extremes = await call('/extremes', {})));
    } catch (error) {
      this.player.clear('The game could not be played.');
      this.message.show(reason(error), 'bad');
    } finally {
      this.isFetching = false;
    }
  }
}
