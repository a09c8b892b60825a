import { button, card, el, Facts, formatCount, formatNumber, setText } from '@rl/viewer';
import type { Editor } from './editor/editor.js';
import type { Check, Problem } from './sandbox/index.js';

const UNCHECKED = 'Check plays the game at random, and looks for what would spoil a run. Train does that first.';
const OUTDATED = 'The code has changed since these checks.';

/** What the checks have found, and the errors that a game has thrown, each with the way to its line. */
export class Findings {
  private readonly note = el('p', { class: 'note' }, UNCHECKED);
  private readonly list = el('ul', { class: 'findings' });
  private readonly specs = el('p', { class: 'note specs', hidden: true });
  private readonly figures = new Facts();
  readonly element = card('Checks', this.note, this.list, this.figures.element, this.specs);
  private source?: string;

  constructor(private readonly editor: Editor) {
    this.element.id = 'findings';
    this.list.hidden = true;
  }

  /** Replaces the findings. Their lines are those of `source`, which the user may have changed in the meantime. */
  show(source: string, { errors, warnings, facts, randomPlay }: Check): void {
    this.source = source;
    this.list.replaceChildren(
      ...errors.map((problem) => this.item('Error', 'bad', problem)),
      ...warnings.map((problem) => this.item('Warning', 'warning', problem)),
    );
    this.list.hidden = this.list.childElementCount === 0;
    this.specs.hidden = facts === undefined;
    const name = facts?.id === undefined ? '' : `Game: ${facts.id}\n`;
    setText(this.specs, facts ? `${name}Observation: ${facts.observation}\nAction: ${facts.action}` : '');
    this.figures.show({
      'Time limit': facts?.maxSteps === undefined ? undefined : `${formatCount(facts.maxSteps)} steps`,
      'Random return': randomPlay && formatNumber(randomPlay.returnMean),
    });
    if (source === this.editor.text) this.editor.markFailures(errors);
    this.refresh();
  }

  /** Forgets the findings, unless they are those of the editor's code. */
  reset(): void {
    if (this.source === this.editor.text) return this.refresh();
    this.source = undefined;
    this.list.hidden = true;
    this.specs.hidden = true;
    this.figures.show({});
    this.note.hidden = false;
    setText(this.note, UNCHECKED);
  }

  /** Says whether the findings are those of the editor's code. */
  refresh(): void {
    if (this.source === undefined) return;
    const isCurrent = this.source === this.editor.text;
    const verdict = this.list.hidden ? 'The checks found nothing wrong.' : '';
    setText(this.note, isCurrent ? verdict : OUTDATED);
    this.note.hidden = this.note.textContent === '';
  }

  private item(kind: string, tone: string, { message, line }: Problem): HTMLElement {
    const way = line !== undefined && button(`Line ${line}`, () => this.editor.goToLine(line), 'quiet');
    return el('li', { 'data-tone': tone }, el('p', {}, el('b', {}, `${kind}: `), message), way);
  }
}
