import { el, setText } from '../dom.js';
import { formatNumber } from '../format.js';
import { describeCurve, valueAt, type Column } from './columns.js';
import { Plot, type PlotData } from './plot.js';
import { columnTitle } from './titles.js';

/** The small chart of one column of the log, with its latest value or that under the pointer. */
export class MetricChart {
  readonly element: HTMLElement;
  readonly plot = new Plot((row) => this.showValue(row));
  private readonly title: string;
  private readonly value = el('span', { class: 'latest' });
  private column: Column = [];

  constructor(name: string) {
    const { title, hint } = columnTitle(name);
    this.title = title;
    this.element = el(
      'figure',
      { class: 'chart' },
      el('figcaption', {}, el('span', { title: `In the log: ${name}` }, title), this.value),
      hint !== undefined && el('p', { class: 'note' }, hint),
      this.plot.element,
    );
  }

  show(data: Omit<PlotData, 'description'>): void {
    this.column = data.line;
    this.showValue(undefined);
    this.plot.show({ ...data, description: describeCurve(this.title, data.steps, data.line) });
  }

  private showValue(row: number | undefined): void {
    setText(this.value, formatNumber(valueAt(this.column, row) ?? NaN));
  }
}
