import { Advice, button, card, Curves, el, formatCount, prefersReducedMotion, setText, type Player } from '@rl/viewer';
import type { PolicyFiles, RunProgress } from '../sandbox/index.js';
import { knownLength, runTitle, verdict, type Run } from './run.js';
import { trainingCode, USING_CODE } from './snippets.js';

const details = (summary: string, ...children: Node[]): HTMLElement =>
  el('details', {}, el('summary', {}, summary), ...children);

const figures = ({ steps, episodes, seconds }: RunProgress): string =>
  `${formatCount(steps)} steps · ${formatCount(episodes)} episodes · ${formatCount(Math.round(seconds))} s`;

/** One run: its agent, its curves, its advice and its downloads. Without a run, a game that is played at random. */
export class RunView {
  private readonly title = el('p', { class: 'note' });
  private readonly curves = new Curves();
  private readonly noCurve = el(
    'p',
    { class: 'note placeholder' },
    'While a run trains, its learning curve grows here.',
  );
  private readonly figures = el('p', { class: 'note figures' });
  private readonly verdict = el('p');
  private readonly advice = new Advice();
  private readonly reasons = new Advice();
  private readonly code = el('code');
  private readonly charts = details('More curves', this.curves.metricsElement);
  private readonly downloads: readonly [policy: HTMLButtonElement, types: HTMLButtonElement];
  readonly agent: HTMLElement;
  readonly element: HTMLElement;
  private readonly outcome: HTMLElement;

  constructor(player: Player, download: (part: keyof PolicyFiles) => void) {
    this.downloads = [
      button('Download policy', () => download('module'), 'quiet'),
      button('Download types', () => download('declarations'), 'quiet'),
    ];
    const [policy, types] = this.downloads;
    this.agent = card(['The bot', this.title, policy], player.element);
    this.agent.id = 'bot';
    const learning = card(['Learning', this.figures], this.noCurve, this.curves.element);
    this.outcome = card(
      'About this run',
      this.verdict,
      this.advice.element,
      details('What the run chose', this.reasons.element),
      this.charts,
      details('Using the policy', el('pre', {}, el('code', {}, USING_CODE)), types),
      details('This run, in your code', el('pre', {}, this.code)),
    );
    // With reduced motion the player is mostly paused, and what it says of the step would keep the curve out of view.
    const step = prefersReducedMotion() && card('This step', player.inspector.element);
    this.element = el('div', { class: 'stack results' }, this.agent, learning, step, this.outcome);
  }

  /** Shows no run, but the game of this title. */
  showGame(title: string): void {
    setText(this.title, title);
    this.showProgress(undefined);
    this.reveal(false);
  }

  show(run: Run, isActive: boolean): void {
    const { rows, randomReturn, game, plan, result } = run;
    setText(this.title, runTitle(run));
    const totalSteps = isActive ? knownLength(run) : undefined;
    this.curves.show({ rows, totalSteps, randomReturn, goodReturn: game.goodReturn });
    this.showProgress(run);
    setText(this.verdict, result ? verdict(result) : 'A run is tested, and gives its advice, when it reaches its end.');
    this.advice.show(result?.advice ?? []);
    this.advice.element.hidden = !result?.advice.length;
    const reasons = (plan?.reasons ?? []).map((message) => ({ message }));
    this.reasons.show(reasons, 'The run has made no choices of its own.');
    setText(this.code, trainingCode(run.settings));
    this.charts.hidden = this.curves.metricsElement.hidden;
    this.reveal(true);
  }

  /** The part of {@link show} that is cheap enough for every report. */
  showProgress(run: Run | undefined): void {
    const { progress, latest } = run ?? {};
    for (const download of this.downloads) download.disabled = latest === undefined;
    this.downloads[0].classList.toggle('primary', run?.result !== undefined);
    setText(this.figures, progress ? figures(progress) : '');
  }

  private reveal(hasRun: boolean): void {
    this.noCurve.hidden = hasRun;
    this.curves.element.hidden = !hasRun;
    this.outcome.hidden = !hasRun;
  }
}
