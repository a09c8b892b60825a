import { el, setText } from '../dom.js';
import { formatCount } from '../format.js';
import { button } from '../shell.js';
import { measuredColumns, type Column, type LogRow } from './columns.js';
import { MetricChart } from './metric-chart.js';
import { ReturnChart, type ReturnData } from './return-chart.js';

const TRAINING = 'recentReturn';
const EVALUATION = 'evaluation.returnMean';
const RATING = 'rating';
/** The axis of steps, until a run says how long it is. */
const USUAL_STEPS = 100_000;
/** A game may report hundreds of numbers, and each chart holds a canvas. */
const FIRST_CHARTS = 24;

/** A run's log, and what to compare it with. */
export interface CurveData {
  /** In the order of their steps. */
  readonly rows: readonly LogRow[];
  /** Where the axis of steps ends, if that is known and beyond the last row. */
  readonly totalSteps?: number;
  /** The mean return of random play. */
  readonly randomReturn?: number;
  /** A return to aim for. */
  readonly goodReturn?: number;
}

/** What a {@link Curves} is made with. */
export interface CurvesOptions {
  /** Whether to chart the other columns too. Default true. */
  readonly metrics?: boolean;
}

/** What concerns the game comes before what concerns the algorithm, and the losses come last. */
const rank = (name: string): number =>
  /^(recentReturn$|difficulty$|evaluation\.|info\.)/.test(name) ? 0 : name.startsWith('loss.') ? 2 : 1;

/** A run's learning curves. */
export class Curves {
  private readonly returns = new ReturnChart();
  /** The large chart: the return, or the rating of a run that plays against itself. */
  readonly element: HTMLElement = this.returns.element;
  /** A small chart for each other column. It is hidden while there is none, and so is a card that holds only it. */
  readonly metricsElement: HTMLElement = el('div', { class: 'metrics', hidden: true });
  private readonly charts = new Map<string, MetricChart>();
  private readonly more = button('', () => this.toggleAll(), 'quiet');
  private showsAll = false;
  private data: CurveData = { rows: [] };

  constructor(private readonly options: CurvesOptions = {}) {
    this.metricsElement.append(el('p', { class: 'note' }, 'Each chart runs over the steps of training.'), this.more);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
      for (const { plot } of [this.returns, ...this.charts.values()]) plot.repaint();
    });
    this.show(this.data);
  }

  /** Replaces what is shown. */
  show(data: CurveData): void {
    this.data = data;
    const { rows, totalSteps = 0, randomReturn, goodReturn } = data;
    const columns = measuredColumns(rows);
    const steps = rows.map((row) => row.steps);
    const end = Math.max(totalSteps, steps.at(-1) ?? 0) || USUAL_STEPS;
    const levels = [
      { name: 'Random play', value: randomReturn ?? NaN, color: '--warning', dash: 'dashed' } as const,
      { name: 'A good score', value: goodReturn ?? NaN, color: '--good', dash: 'dotted' } as const,
    ].filter(({ value }) => Number.isFinite(value));
    const take = (key: string, name: string): ReturnData['line'] => {
      const column = columns.get(key);
      columns.delete(key);
      return column && { name, column };
    };
    if (columns.has(RATING)) {
      this.returns.show({ title: 'Elo rating', steps, end, line: take(RATING, 'Above its first network'), levels: [] });
    } else {
      const line = take(TRAINING, 'Training');
      this.returns.show({
        title: 'Return per episode',
        steps,
        end,
        line,
        marks: take(EVALUATION, 'Evaluation'),
        levels,
      });
    }
    if (this.options.metrics ?? true) this.showMetrics(columns, steps, end);
  }

  private toggleAll(): void {
    this.showsAll = !this.showsAll;
    this.show(this.data);
  }

  private showMetrics(columns: ReadonlyMap<string, Column>, steps: readonly number[], end: number): void {
    // A term whose weight is 0 is logged like any other.
    const isUnused = (name: string): boolean => name.startsWith('loss.') && !columns.get(name)!.some(Boolean);
    const names = [...columns.keys()].filter((name) => !isUnused(name)).sort((a, b) => rank(a) - rank(b));
    const shown = new Set(this.showsAll ? names : names.slice(0, FIRST_CHARTS));
    for (const [name, chart] of this.charts) {
      if (shown.has(name)) continue;
      chart.plot.close();
      chart.element.remove();
      this.charts.delete(name);
    }
    let previous = this.metricsElement.firstElementChild!;
    for (const name of shown) {
      const chart = this.charts.get(name) ?? new MetricChart(name);
      this.charts.set(name, chart);
      if (previous.nextElementSibling !== chart.element) previous.after(chart.element);
      previous = chart.element;
      chart.show({ steps, end, line: columns.get(name)!, levels: [] });
    }
    this.metricsElement.hidden = names.length === 0;
    this.more.hidden = names.length <= FIRST_CHARTS;
    setText(this.more, this.showsAll ? 'Show fewer charts' : `Show all ${formatCount(names.length)} charts`);
  }
}
