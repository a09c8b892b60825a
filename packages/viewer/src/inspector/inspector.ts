import type { Replay, ReplayStep } from '@rl/envs/replay';
import { el, setText } from '../dom.js';
import { formatNumber } from '../format.js';
import { Facts } from '../shell.js';
import { decisionTable } from './decision.js';
import { observationTables } from './observation.js';

const ENDINGS = {
  terminated: 'The episode ended here.',
  truncated: 'The episode reached its time limit here.',
};

/** Explains one step: what the agent observed, how it chose, what it expected and what it got. */
export class Inspector {
  private readonly note = el('p', { class: 'note' });
  private readonly facts = new Facts();
  private readonly agents = el('select');
  private readonly agentField = el('label', { class: 'field' }, 'Agent', this.agents);
  private readonly decision = el('div', { class: 'decision' });
  /** It may scroll, so the keyboard has to reach it. */
  private readonly observation = el('div', {
    class: 'observation',
    role: 'group',
    'aria-label': 'Observation',
    tabindex: 0,
  });
  private readonly details = el(
    'div',
    { class: 'details', hidden: true },
    this.agentField,
    this.facts.element,
    this.decision,
    el('details', { open: true }, el('summary', {}, 'Observation'), this.observation),
  );
  readonly element: HTMLElement = el('div', { class: 'inspector' }, this.note, this.details);
  private step?: ReplayStep;

  constructor() {
    this.agents.addEventListener('change', () => this.showDecision());
  }

  /** Explains a moment of an episode. */
  show({ steps }: Pick<Replay, 'steps'>, index: number): void {
    const step = steps[index];
    if (step === this.step) return;
    this.step = step;
    const isCut = step.ending === undefined && step.decisions.length === 0 && index > 0 && index === steps.length - 1;
    this.setNote(step.ending ? ENDINGS[step.ending] : isCut ? 'The recording stops here, before the episode did.' : '');
    this.details.hidden = false;
    const chosen = this.agents.value;
    const names = step.decisions.map(({ agent = '' }) => agent);
    this.agents.replaceChildren(...names.map((name) => el('option', { value: name, selected: name === chosen }, name)));
    this.agentField.hidden = names.every((name) => name === '');
    this.showDecision();
    this.observation.replaceChildren(...observationTables(step.observation));
  }

  /** Shows no step, but a sentence if one is given. */
  clear(note = ''): void {
    this.step = undefined;
    this.details.hidden = true;
    this.setNote(note);
  }

  private setNote(text: string): void {
    setText(this.note, text);
    this.note.hidden = text === '';
  }

  private showDecision(): void {
    const decision = this.step?.decisions.at(this.agents.selectedIndex);
    const known = (value: number | undefined): string | undefined =>
      value === undefined ? undefined : formatNumber(value);
    this.facts.show({
      'Reward for this step': known(this.step?.reward),
      'Value (expected return)': known(decision?.value),
    });
    this.decision.replaceChildren(...(decision === undefined ? [] : decisionTable(decision)));
  }
}
