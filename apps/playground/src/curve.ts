import uPlot from 'uplot';
import { formatCount, formatReturn, formatShort } from './format.js';
import type { Task } from './tasks.js';

const FONT = "12px -apple-system, 'Segoe UI', Roboto, Arial, sans-serif";
/** The axis of steps, until a run says how long it is. */
const USUAL_STEPS = 100_000;
/** The reports within each of so many stretches of a run are averaged, or short episodes would give mostly noise. */
const STRETCHES = 50;

/** The learning curve, which fills its element and follows the page's colours. */
export class Curve {
  private readonly plot: uPlot;
  private steps: number[] = [];
  private returns: number[] = [];
  /** How many reports the last point is the mean of. */
  private merged = 0;
  private totalSteps = USUAL_STEPS;

  constructor(
    private readonly element: HTMLElement,
    private task: Task,
  ) {
    const color = (name: string) => (): string => getComputedStyle(element).getPropertyValue(name);
    const axis = {
      font: FONT,
      stroke: color('--muted'),
      grid: { stroke: color('--line'), width: 1 },
      ticks: { show: false },
    };
    const returnRange = (_: uPlot, min: number | null, max: number | null): uPlot.Range.MinMax => {
      const { poor, good = 0 } = this.task;
      const [low, high] = [Math.min(min ?? poor, poor), Math.max(max ?? good, good)];
      return [low - 0.02 * (high - low), high + 0.08 * (high - low)];
    };
    const options: uPlot.Options = {
      width: element.clientWidth,
      height: element.clientHeight,
      padding: [8, 18, 0, 0],
      cursor: { show: false },
      legend: { show: false },
      scales: { x: { time: false, range: () => [0, this.totalSteps] }, y: { range: returnRange } },
      axes: [
        { ...axis, size: 30, space: 70, values: (_, ticks) => ticks.map(formatShort) },
        { ...axis, size: 50, space: 40, values: (_, ticks) => ticks.map(formatReturn) },
      ],
      series: [{}, { stroke: color('--accent'), width: 2.5, points: { show: false } }],
      hooks: { draw: [(plot) => this.drawGoodScore(plot, color('--good')())] },
    };
    this.plot = new uPlot(options, [[], []], element);
    new ResizeObserver(() => this.plot.setSize({ width: element.clientWidth, height: element.clientHeight })).observe(
      element,
    );
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.plot.redraw());
  }

  /** Empties it, for a run on a task. */
  clear(task: Task): void {
    [this.task, this.steps, this.returns, this.totalSteps] = [task, [], [], USUAL_STEPS];
    this.show('The learning curve is empty.');
  }

  add(steps: number, totalSteps: number, value: number): void {
    const stretchOf = (at: number): number => Math.ceil((STRETCHES * at) / totalSteps);
    const isSame = this.steps.length > 1 && stretchOf(steps) === stretchOf(this.steps.at(-1)!);
    const sum = isSame ? this.returns.pop()! * this.merged + value : value;
    if (isSame) this.steps.pop();
    this.merged = isSame ? this.merged + 1 : 1;
    this.steps.push(steps);
    this.returns.push(sum / this.merged);
    this.totalSteps = Math.max(steps, totalSteps);
    const [first, last] = [this.returns[0], sum / this.merged].map(formatReturn);
    this.show(`The return went from ${first} to ${last} in ${formatCount(steps)} steps.`);
  }

  private show(description: string): void {
    this.plot.setData([this.steps, this.returns]);
    const { good } = this.task;
    this.element.ariaLabel = good === undefined ? description : `${description} A good score is ${formatReturn(good)}.`;
  }

  private drawGoodScore(plot: uPlot, color: string): void {
    if (this.task.good === undefined) return;
    const { ctx: context, bbox } = plot;
    const y = plot.valToPos(this.task.good, 'y', true);
    context.save();
    context.strokeStyle = color;
    context.lineWidth = 1.5 * devicePixelRatio;
    context.setLineDash([6 * devicePixelRatio, 5 * devicePixelRatio]);
    context.beginPath();
    context.moveTo(bbox.left, y);
    context.lineTo(bbox.left + bbox.width, y);
    context.stroke();
    context.restore();
  }
}
