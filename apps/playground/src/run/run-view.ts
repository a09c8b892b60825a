import { Advice, button, card, Curves, el, Facts, formatCount, formatNumber, setText, type Player } from '@rl/viewer';
import type { PolicyFiles } from '../sandbox/index.js';
import { runTitle, type Run } from './run.js';
import { trainingCode, USING_CODE } from './snippets.js';

const details = (summary: string, ...children: Node[]): HTMLElement =>
  el('details', {}, el('summary', {}, summary), ...children);

/** One run: its agent, its curves, its advice and its downloads. Without a run, a game that is played at random. */
export class RunView {
  private readonly title = el('p', { class: 'note' });
  private readonly curves = new Curves();
  private readonly figures = new Facts();
  private readonly advice = new Advice();
  private readonly reasons = new Advice();
  private readonly code = el('code');
  private readonly charts = details('More curves', this.curves.metricsElement);
  private readonly downloads: HTMLButtonElement[];
  readonly agent: HTMLElement;
  readonly learning: HTMLElement;
  readonly outcome: HTMLElement;

  constructor(player: Player, download: (part: keyof PolicyFiles) => void) {
    this.downloads = [
      button('Download policy', () => download('module'), 'quiet'),
      button('Download types', () => download('declarations'), 'quiet'),
    ];
    this.agent = card(['The agent', this.title], player.element, el('div', { class: 'row' }, ...this.downloads));
    this.learning = card('Learning', this.curves.element, this.figures.element);
    this.outcome = card(
      'About this run',
      this.advice.element,
      details('What the run chose', this.reasons.element),
      this.charts,
      details('Using the policy', el('pre', {}, el('code', {}, USING_CODE))),
      details('This run, in your code', el('pre', {}, this.code)),
    );
  }

  /** Shows no run, but the game of this title. */
  showGame(title: string, levels: { readonly randomReturn?: number; readonly goodReturn?: number }): void {
    setText(this.title, title);
    this.curves.show({ rows: [], ...levels });
    this.showProgress(undefined);
    this.outcome.hidden = true;
  }

  show(run: Run, isActive: boolean): void {
    const { rows, progress, randomReturn, game, plan, result } = run;
    setText(this.title, runTitle(run));
    const totalSteps = isActive ? progress?.totalSteps : undefined;
    this.curves.show({ rows, totalSteps, randomReturn, goodReturn: game.goodReturn });
    this.showProgress(run);
    this.advice.show(result?.advice ?? [], result ? undefined : 'A run gives its advice when it reaches its end.');
    const reasons = (plan?.reasons ?? []).map((message) => ({ message }));
    this.reasons.show(reasons, 'The run has made no choices of its own.');
    setText(this.code, trainingCode(run.settings));
    this.charts.hidden = this.curves.metricsElement.hidden;
    this.outcome.hidden = false;
  }

  /** The part of {@link show} that is cheap enough for every report. */
  showProgress(run: Run | undefined): void {
    const { progress, latest } = run ?? {};
    for (const download of this.downloads) download.disabled = latest === undefined;
    this.figures.show({
      Return: formatNumber(progress?.recentReturn ?? NaN),
      Steps: formatCount(progress?.steps ?? NaN),
      Episodes: formatCount(progress?.episodes ?? NaN),
      Time: progress ? `${progress.seconds.toFixed(1)} s` : '–',
    });
  }
}
