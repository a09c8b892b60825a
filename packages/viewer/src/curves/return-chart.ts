import { el, setText } from '../dom.js';
import { formatCount, formatNumber } from '../format.js';
import { describeCurve, valueAt, type Column } from './columns.js';
import { Plot, type Level } from './plot.js';

/** A line of the chart, by the name in its legend. */
interface Named {
  readonly name: string;
  readonly column: Column;
}

/** What a {@link ReturnChart} shows. */
export interface ReturnData {
  readonly title: string;
  readonly steps: readonly number[];
  readonly end: number;
  readonly line?: Named;
  readonly marks?: Named;
  readonly levels: readonly (Level & { readonly name: string })[];
}

/** The large chart, with a legend that gives the latest values, or those under the pointer. */
export class ReturnChart {
  readonly plot = new Plot((row) => this.showLegend(row));
  private readonly title = el('span');
  private readonly hovered = el('span', { class: 'note' });
  private readonly legend = el('ul', { class: 'legend' });
  readonly element = el(
    'figure',
    { class: 'chart returns' },
    el('figcaption', {}, this.title, this.hovered),
    this.legend,
    this.plot.element,
    el('p', { class: 'axis-title' }, 'Steps'),
  );
  private data?: ReturnData;

  show(data: ReturnData): void {
    this.data = data;
    const { title, steps, end, line, marks, levels } = data;
    const curves = [line, marks].filter((curve) => curve !== undefined);
    const description = [
      ...curves.map(({ name, column }) => describeCurve(`${title} (${name.toLowerCase()})`, steps, column)),
      ...(curves.length === 0 ? ['The learning curve is empty.'] : []),
      ...levels.map(({ name, value }) => `${name} is at ${formatNumber(value)}.`),
    ].join(' ');
    setText(this.title, title);
    this.showLegend(undefined);
    this.plot.show({
      steps,
      end,
      line: line?.column ?? steps.map(() => null),
      marks: marks?.column,
      levels,
      description,
    });
  }

  private showLegend(row: number | undefined): void {
    const { steps, line, marks, levels } = this.data!;
    const entry = (name: string, value: number | undefined, color: string, dash: string): HTMLElement => {
      const item = el('li', {}, `${name} `, el('b', {}, formatNumber(value ?? NaN)));
      item.style.setProperty('--color', `var(${color})`);
      item.style.setProperty('--dash', dash);
      return item;
    };
    this.legend.replaceChildren(
      ...(line ? [entry(line.name, valueAt(line.column, row), '--accent', 'solid')] : []),
      ...(marks ? [entry(marks.name, valueAt(marks.column, row), '--second', 'solid')] : []),
      ...levels.map(({ name, value, color, dash }) => entry(name, value, color, dash)),
    );
    setText(this.hovered, row === undefined || row >= steps.length ? '' : `at step ${formatCount(steps[row])}`);
  }
}
