import { button, card, el, Message } from '@rl/viewer';
import { runSummary, runTitle, type Run } from './run.js';

/** What the user can do with a kept run. */
export interface RunActions {
  watch(run: Run): void;
  download(run: Run): void;
  openCode(run: Run): void;
  drop(run: Run): void;
}

/** The runs that have ended, newest first. */
export class RunList {
  private readonly list = el('ul', { class: 'runs' });
  private readonly note = el('p', { class: 'note' }, 'A run that ends stays here, in this browser, until you drop it.');
  readonly warning = new Message();
  private active?: Run;
  private readonly back = button('Watch the run in progress', () => this.actions.watch(this.active!), 'quiet');
  readonly element = card(['Your runs', this.back], this.note, this.warning.element, this.list);
  private readonly items = new Map<Run, HTMLElement>();

  constructor(private readonly actions: RunActions) {
    this.element.id = 'runs';
    this.element.tabIndex = -1;
  }

  /** An item that stays is left in place, so that its buttons keep the focus. */
  show(active: Run | undefined, kept: readonly Run[], shown: Run | undefined): void {
    const runs = kept.filter((run) => run !== active);
    this.active = active;
    this.back.hidden = active === undefined || active === shown;
    for (const [run, item] of this.items) {
      if (runs.includes(run)) continue;
      if (item.contains(document.activeElement)) this.element.focus();
      item.remove();
      this.items.delete(run);
    }
    runs.forEach((run, index) => {
      const item = this.items.get(run) ?? this.item(run);
      this.items.set(run, item);
      item.setAttribute('aria-current', String(run === shown));
      if (this.list.children[index] !== item) this.list.insertBefore(item, this.list.children[index] ?? null);
    });
    this.list.hidden = runs.length === 0;
  }

  private item(run: Run): HTMLElement {
    const action = (label: string, act: keyof RunActions): HTMLElement => {
      const element = button(label, () => this.actions[act](run), act === 'drop' ? 'danger' : 'quiet');
      element.setAttribute('aria-label', `${label} run ${run.number}`);
      return element;
    };
    const code = button('Open code', () => this.actions.openCode(run), 'quiet');
    code.setAttribute('aria-label', `Open code of run ${run.number}`);
    return el(
      'li',
      {},
      el('div', {}, el('h3', {}, runTitle(run)), el('p', { class: 'note' }, runSummary(run))),
      el(
        'div',
        { class: 'row' },
        action('Watch', 'watch'),
        action('Download', 'download'),
        code,
        action('Drop', 'drop'),
      ),
    );
  }
}
