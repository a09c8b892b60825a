import type { CurvePoint } from '@rl/trainers';

/** The curves of one algorithm, one for each seed. */
export interface Panel {
  readonly title: string;
  /** What the horizontal axis counts. */
  readonly unit: string;
  readonly curves: readonly (readonly CurvePoint[])[];
}

const COLUMNS = 4;
const CELL = { width: 225, height: 165 };
const PLOT = { left: 46, top: 30, width: 166, height: 104 };
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00'];

const short = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 2 });

/** Round numbers that span the values in a few equal steps. */
function ticksFor(values: readonly number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = (high - low || 1) / 5;
  const step = [1, 2, 5, 10].map((x) => x * 10 ** Math.floor(Math.log10(rough))).find((x) => x >= rough)!;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

function drawPanel({ title, unit, curves }: Panel, ticks: readonly number[]): string[] {
  const { left, top, width, height } = PLOT;
  const end = Math.max(...curves.flat().map(({ steps }) => steps));
  const x = (steps: number): string => (left + (width * steps) / end).toFixed(0);
  const y = (value: number): string =>
    (top + (height * (ticks.at(-1)! - value)) / (ticks.at(-1)! - ticks[0])).toFixed(0);
  return [
    `<text x="${left}" y="${top - 10}" font-size="13" font-weight="bold">${title}</text>`,
    `<path stroke="#ddd" d="${ticks.map((tick) => `M${left} ${y(tick)}h${width}`).join('')}"/>`,
    ...ticks.map(
      (tick) => `<text x="${left - 5}" y="${y(tick)}" dy="4" text-anchor="end">${Number(tick.toPrecision(6))}</text>`,
    ),
    `<text x="${left + width}" y="${top + height + 16}" text-anchor="end">${short.format(end)} ${unit}</text>`,
    ...curves.map((curve, seed) => {
      const points = curve.map(({ steps, returnMean }) => `${x(steps)},${y(returnMean)}`).join(' ');
      return `<polyline fill="none" stroke="${COLOURS[seed % COLOURS.length]}" points="${points}"/>`;
    }),
  ];
}

/** An SVG of learning curves, in a grid with one scale of returns. */
export function drawCurves(label: string, panels: readonly Panel[]): string {
  const ticks = ticksFor(panels.flatMap(({ curves }) => curves.flat().map(({ returnMean }) => returnMean)));
  const width = CELL.width * Math.min(panels.length, COLUMNS);
  const height = CELL.height * Math.ceil(panels.length / COLUMNS);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="11" fill="#333">`,
    `<title>${label}</title><rect width="100%" height="100%" fill="#fff"/>`,
    ...panels.flatMap((panel, i) => [
      `<g transform="translate(${(i % COLUMNS) * CELL.width} ${Math.floor(i / COLUMNS) * CELL.height})">`,
      ...drawPanel(panel, ticks),
      '</g>',
    ]),
    '</svg>\n',
  ].join('\n');
}
