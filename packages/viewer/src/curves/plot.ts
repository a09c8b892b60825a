import uPlot from 'uplot';
import { el } from '../dom.js';
import { formatShort, formatTicks } from '../format.js';
import { smoothed, type Column } from './columns.js';

const FONT = "12px system-ui, -apple-system, 'Segoe UI', Roboto, Arial, sans-serif";
const CHARACTER_WIDTH = 7.5;
/** A diverged loss is drawn at this size at most, which keeps the arithmetic of the axes finite. */
const LARGEST = 1e30;

/** A horizontal line to compare with. Its colour is a variable of the theme. */
export interface Level {
  readonly value: number;
  readonly color: string;
  readonly dash: 'dashed' | 'dotted';
}

/** What a {@link Plot} draws. */
export interface PlotData {
  readonly steps: readonly number[];
  /** Where the axis of steps ends. */
  readonly end: number;
  readonly line: Column;
  /** A second series with few values, each of which is marked. */
  readonly marks?: Column;
  readonly levels: readonly Level[];
  readonly description: string;
}

/** The range of the vertical axis, around some values. */
function paddedRange(low: number, high: number): [number, number] {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size < 1e-12) return [-1, 1];
  // Rounding noise on a constant is not worth a whole chart.
  const margin = high - low < 1e-4 * size ? 0.1 * size : 0.06 * (high - low);
  return [low - margin, high + margin];
}

const bounded = (column: Column): (number | null)[] =>
  column.map((value) => (value === null ? null : Math.min(Math.max(value, -LARGEST), LARGEST)));

/** Lines over the steps of a run. It fills its element and takes the page's colours. */
export class Plot {
  readonly element = el('div', { class: 'plot', role: 'img' });
  private readonly resizes = new ResizeObserver(() => this.fit());
  /** A run reports every second, so a chart that is out of view is drawn only once it comes back. */
  private readonly sightings = new IntersectionObserver((entries) => {
    this.isInView = entries.at(-1)!.isIntersecting;
    this.catchUp();
  });
  private isInView = true;
  private isBehind = false;
  private chart?: uPlot;
  private data?: PlotData;

  /** `onHover` hears which row the pointer is over, and `undefined` when it leaves. */
  constructor(private readonly onHover: (row: number | undefined) => void) {
    this.resizes.observe(this.element);
    this.sightings.observe(this.element);
  }

  show(data: PlotData): void {
    this.data = data;
    this.element.setAttribute('aria-label', data.description);
    this.isBehind = true;
    this.catchUp();
  }

  /** Draws it again, as after the theme has changed. */
  repaint(): void {
    this.chart?.redraw(false);
  }

  close(): void {
    this.resizes.disconnect();
    this.sightings.disconnect();
    this.chart?.destroy();
  }

  private catchUp(): void {
    if (!this.isBehind || !this.isInView) return;
    this.isBehind = false;
    this.chart?.setData(this.series());
  }

  /** The chart is made once its element has a size, since its colours too are known only within the page. */
  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === 0 || height === 0) return;
    if (this.chart) this.chart.setSize({ width, height });
    else this.chart = new uPlot(this.options(width, height), this.series(), this.element);
  }

  private series(): uPlot.AlignedData {
    const { steps = [], line = [], marks = steps.map(() => null) } = this.data ?? {};
    const logged = bounded(line);
    return [[...steps], logged, [...smoothed(logged)], bounded(marks)];
  }

  private color(name: string): string {
    return getComputedStyle(this.element).getPropertyValue(name);
  }

  private options(width: number, height: number): uPlot.Options {
    const color = (name: string) => (): string => this.color(name);
    const axis = {
      font: FONT,
      stroke: color('--muted'),
      grid: { stroke: color('--line'), width: 1 },
      ticks: { show: false },
    };
    const range = (_: uPlot, low: number | null, high: number | null): [number, number] => {
      const levels = this.data?.levels.map(({ value }) => value) ?? [];
      const values = bounded([low, high, ...levels]).filter((value) => value !== null);
      return values.length === 0 ? [0, 1] : paddedRange(Math.min(...values), Math.max(...values));
    };
    const count = (chart: uPlot, series: number): number =>
      (chart.data[series] as Column).filter((value) => value !== null).length;
    return {
      width,
      height,
      padding: [8, 16, 0, 0],
      cursor: { y: false, points: { show: false }, drag: { x: false, y: false, setScale: false } },
      legend: { show: false },
      scales: { x: { time: false, range: () => [0, this.data?.end ?? 1] }, y: { range } },
      axes: [
        {
          ...axis,
          size: 24,
          space: (_, __, ___, ____, length) => Math.min(90, Math.max(42, length / 5.5)),
          values: (_, ticks) => ticks.map(formatShort),
        },
        {
          ...axis,
          space: (_, __, ___, ____, length) => Math.min(40, length / 5),
          size: (_, labels) => 10 + CHARACTER_WIDTH * Math.max(3, ...(labels ?? []).map((label) => label.length)),
          values: (_, ticks) => formatTicks(ticks),
        },
      ],
      series: [
        {},
        { stroke: color('--accent'), alpha: 0.3, width: 1, spanGaps: true, points: { show: false } },
        {
          stroke: color('--accent'),
          width: 2,
          spanGaps: true,
          points: { show: (chart, series) => count(chart, series) === 1, size: 6, fill: color('--accent') },
        },
        {
          stroke: color('--second'),
          width: 1.5,
          spanGaps: true,
          points: { show: (chart, series) => count(chart, series) <= 60, size: 6, fill: color('--second') },
        },
      ],
      hooks: {
        drawAxes: [(chart) => this.data?.levels.forEach((level) => this.drawLevel(chart, level))],
        setCursor: [(chart) => this.onHover(chart.cursor.idx ?? undefined)],
      },
    };
  }

  private drawLevel(chart: uPlot, { value, color, dash }: Level): void {
    const { ctx: context, bbox } = chart;
    const y = chart.valToPos(value, 'y', true);
    context.save();
    context.strokeStyle = this.color(color);
    context.lineWidth = 1.75 * devicePixelRatio;
    context.setLineDash((dash === 'dashed' ? [7, 5] : [2, 3]).map((length) => length * devicePixelRatio));
    context.beginPath();
    context.moveTo(bbox.left, y);
    context.lineTo(bbox.left + bbox.width, y);
    context.stroke();
    context.restore();
  }
}
