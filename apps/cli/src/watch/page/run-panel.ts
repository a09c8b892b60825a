import { Advice, card, Curves, el, Facts, formatCount, formatNumber, Message, setText } from '@rl/viewer';
import { POLL_MS, type RunState, type Setup } from '../protocol.js';
import { call, reason, Unreachable } from './client.js';

const PHASES = {
  training: ['Training', 'plain'],
  stopped: ['Stopped', 'warning'],
  failed: ['Failed', 'bad'],
  finished: ['Finished', 'good'],
} as const;

/** What the page tells of the run: its progress, curves and advice. */
export class RunPanel {
  readonly status = new Message();
  readonly cards: Record<'progress' | 'advice' | 'metrics', HTMLElement>;
  private readonly facts = new Facts();
  private readonly curves = new Curves();
  private readonly score = el('p');
  private readonly advice = new Advice();
  private readonly choices = new Advice();
  private readonly reasons = el(
    'details',
    { hidden: true },
    el('summary', {}, 'Why these settings'),
    this.choices.element,
  );
  private version?: string;
  private state?: RunState;

  constructor(
    private readonly setup: Setup,
    private readonly onState: (state: RunState) => void,
  ) {
    this.cards = {
      progress: card('Learning', this.facts.element, this.curves.element, this.score),
      advice: card('Advice', this.advice.element, this.reasons),
      metrics: card('Losses and other measures', this.curves.metricsElement),
    };
    this.cards.metrics.classList.add('wide');
    this.cards.metrics.hidden = true;
  }

  /** Asks for news for as long as the page is open, but not while it is hidden. */
  async follow(): Promise<never> {
    for (;;) {
      if (!document.hidden) await this.poll();
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  private async poll(): Promise<void> {
    try {
      const { serverId, version, state } = await call('/run', { version: this.version });
      // Another command now has this port.
      if (serverId !== this.setup.serverId) return location.reload();
      this.version = version;
      if (state) this.show((this.state = state));
      const { phase, algorithm } = this.state!;
      this.onState(this.state!);
      const [word, tone] = PHASES[phase];
      this.status.show(`${word} · ${algorithm} · ${this.setup.directory}`, tone);
    } catch (error) {
      if (!(error instanceof Unreachable)) return this.status.show(reason(error), 'bad');
      const phase = this.state?.phase;
      const ending = phase === 'finished' || phase === 'failed' ? `The run has ${phase}. ` : '';
      this.status.show(`${ending}${reason(error)} To serve this page again: ${this.setup.command}`, 'warning');
    }
  }

  private show({ rows, totalSteps, randomReturn, score, advice, choices }: RunState): void {
    const last = rows.at(-1);
    const figure = (value: number | null | undefined, format: (value: number) => string): string | undefined =>
      typeof value === 'number' ? format(value) : undefined;
    this.facts.show({
      Steps: formatCount(last?.steps ?? 0),
      Episodes: figure(last?.episodes, formatCount),
      Return: last?.rating === undefined ? figure(last?.recentReturn, formatNumber) : undefined,
      Rating: figure(last?.rating, formatCount),
      Seconds: figure(last?.seconds, formatCount),
    });
    this.curves.show({ rows, totalSteps, randomReturn });
    this.cards.metrics.hidden = last?.updates === undefined;
    setText(this.score, score ?? '');
    this.score.hidden = score === undefined;
    this.advice.show(advice, 'The run gives its advice when it ends.');
    this.choices.show(choices.map((message) => ({ message })));
    this.reasons.hidden = choices.length === 0;
  }
}
