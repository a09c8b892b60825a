import { escapeHtml } from '@rl/viewer/internal/node';
import { formatReturn, printable } from '../output.js';
import { formatSpan } from './columns.js';
import type { Entry, Panel } from './comparison.js';
import type { MeanPoint } from './curves.js';
import { rangeOf, type Span } from './statistics.js';
import { short, ticksOf } from './ticks.js';

/** How every plot starts. */
export const SVG_START = '<svg xmlns="http://www.w3.org/2000/svg" class="rl-comparison"';

/** Okabe and Ito's palette, which readers with colour blindness can tell apart. A plot shows this many configurations. */
const COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000', '#999999'];
const WIDTH = 760;
const LEFT = 64;
const RIGHT = WIDTH - 28;
const CURVES_HEIGHT = 280;
/** Where the bars of the final scores begin, to the right of their labels. */
const BARS_LEFT = 440;
const LINE_HEIGHT = 15;
/** The characters that fit left of the bars. */
const LABEL_LENGTH = 52;

/** Some elements, drawn from y = 0 down. */
interface Block {
  readonly height: number;
  readonly elements: readonly string[];
}

const text = (x: number, y: number, content: string, attributes = ''): string =>
  `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${escapeHtml(printable(content))}</text>`;

const heading = (content: string, attributes = 'fill="#555"'): Block => ({
  height: 24,
  elements: [text(LEFT, 14, content, attributes)],
});

/** Round numbers that span some values, and the place of a value between two coordinates. It may stop short, at `end`. */
function axis(
  values: readonly number[],
  from: number,
  to: number,
  end?: number,
): { ticks: number[]; at(value: number): number } {
  const ticks = ticksOf(...rangeOf(values)).filter((tick) => tick <= (end ?? tick));
  const at = (value: number): number => from + ((to - from) * (value - ticks[0])) / ((end ?? ticks.at(-1)!) - ticks[0]);
  return { ticks, at: (value) => Number(at(value).toFixed(1)) };
}

const spanOf = ({ interval, range }: Pick<Entry, 'interval' | 'range'>): Span | null => interval ?? range;

/** What the bands or the bars of some entries stand for. */
function spanName(entries: readonly Entry[]): string {
  const hasInterval = entries.some(({ interval }) => interval);
  const hasRange = entries.some(({ interval, range }) => !interval && range);
  if (!hasInterval) return hasRange ? ', with the range of the seeds (too few for an interval)' : '';
  return `, with its 95% bootstrap interval${hasRange ? ', or dashed the range of too few seeds' : ''}`;
}

function curves(entries: readonly Entry[], colors: readonly string[]): Block {
  const points = entries.flatMap(({ curve }) => curve);
  const end = Math.max(...points.map(({ steps }) => steps));
  const x = axis([0, end], LEFT, RIGHT, end);
  const y = axis(
    points.flatMap((point) => spanOf(point)!),
    CURVES_HEIGHT,
    6,
  );
  const trace = (curve: readonly MeanPoint[], value: (point: MeanPoint) => number): string =>
    curve.map((point) => `${x.at(point.steps)},${y.at(value(point))}`).join(' ');
  const bands = entries.map(({ curve, interval }, i) => {
    const outline = `${trace(curve, (at) => spanOf(at)![0])} ${trace(curve.toReversed(), (at) => spanOf(at)![1])}`;
    const edge = interval ? '' : ` stroke="${colors[i]}" stroke-width=".6" stroke-dasharray="3 3"`;
    return `<polygon points="${outline}" fill="${colors[i]}" fill-opacity=".15"${edge}/>`;
  });
  const lines = entries.map(({ curve }, i) =>
    curve.length === 1
      ? `<circle cx="${x.at(curve[0].steps)}" cy="${y.at(curve[0].returnMean)}" r="3" fill="${colors[i]}"/>`
      : `<polyline points="${trace(curve, (at) => at.returnMean)}" fill="none" stroke="${colors[i]}" stroke-width="2" stroke-linejoin="round"/>`,
  );
  return {
    height: CURVES_HEIGHT + 48,
    elements: [
      `<path d="${y.ticks.map((tick) => `M${LEFT} ${y.at(tick)}H${RIGHT}`).join('')}" stroke="#ddd"/>`,
      ...y.ticks.map((tick) => text(LEFT - 8, y.at(tick) + 4, short(tick), 'text-anchor="end"')),
      ...x.ticks.map((tick) => text(x.at(tick), CURVES_HEIGHT + 18, short(tick), 'text-anchor="middle"')),
      text((LEFT + RIGHT) / 2, CURVES_HEIGHT + 34, 'Steps', 'text-anchor="middle"'),
      ...bands,
      ...lines.toReversed(),
    ],
  };
}

/** A label in lines that fit, broken at spaces where it has any. */
const wrapped = (label: string): string[] =>
  label.match(new RegExp(`\\S.{0,${LABEL_LENGTH - 1}}(?=\\s|$)|\\S{${LABEL_LENGTH}}`, 'gu')) ?? [];

/** A row for each entry, which is also the legend of the curves. */
function bars(entries: readonly Entry[], colors: readonly string[]): Block {
  const x = axis(
    entries.flatMap((entry) => [entry.interquartileMean!, ...(spanOf(entry) ?? [])]),
    BARS_LEFT,
    RIGHT,
  );
  let bottom = 0;
  const rows = entries.flatMap((entry, i) => {
    const { label, runs, interquartileMean, interval } = entry;
    const lines = wrapped(printable(`${label} (${runs} ${runs === 1 ? 'run' : 'runs'})`));
    const y = bottom + 10;
    bottom += 8 + LINE_HEIGHT * lines.length;
    const span = spanOf(entry);
    const stroke = interval ? 'stroke-width="10" stroke-opacity=".4"' : 'stroke-width="2" stroke-dasharray="4 3"';
    const figures = formatReturn(interquartileMean!) + (span ? ` (${formatSpan(span)})` : '');
    return [
      `<rect x="${LEFT}" y="${y - 5}" width="10" height="10" fill="${colors[i]}"/>`,
      ...lines.map((line, at) => text(LEFT + 16, y + 4 + LINE_HEIGHT * at, line)),
      ...(span ? [`<path d="M${x.at(span[0])} ${y}H${x.at(span[1])}" stroke="${colors[i]}" ${stroke}/>`] : []),
      `<circle cx="${x.at(interquartileMean!)}" cy="${y}" r="4" fill="${colors[i]}"><title>${figures}</title></circle>`,
    ];
  });
  return {
    height: bottom + 40,
    elements: [
      `<path d="${x.ticks.map((tick) => `M${x.at(tick)} 0V${bottom}`).join('')}" stroke="#ddd"/>`,
      ...x.ticks.map((tick) => text(x.at(tick), bottom + 14, short(tick), 'text-anchor="middle"')),
      ...rows,
    ],
  };
}

const shownOf = ({ entries }: Panel): Entry[] => entries.slice(0, COLORS.length);

/** @param labels - Those of all panels. If there are colours enough, a configuration has the same one in each. */
function blocksOf(panel: Panel, labels: readonly string[]): Block[] {
  const { env, quantity, entries } = panel;
  const shown = shownOf(panel);
  const colors = labels.length > COLORS.length ? COLORS : shown.map(({ label }) => COLORS[labels.indexOf(label)]);
  const part = shown.length < entries.length ? `: the best ${shown.length} of ${entries.length} configurations` : '';
  const hasCurves = shown.some(({ curve }) => curve.length > 0);
  const final = quantity === 'Return' ? 'final return' : 'score (random play 0, best run 1)';
  return [
    heading(env + part, 'font-size="16" font-weight="bold"'),
    ...(hasCurves ? [heading(`Mean training return${spanName(shown)}`), curves(shown, colors)] : []),
    heading(`IQM of the ${final}${spanName(shown)}`),
    bars(shown, colors),
  ];
}

/** One picture with each panel's mean curves and final scores. It has no script, and loads nothing. */
export function plot(panels: readonly Panel[]): string {
  let height = 16;
  const labels = [...new Set(panels.flatMap(shownOf).map(({ label }) => label))];
  const blocks = panels.flatMap((panel) => blocksOf(panel, labels));
  const groups = blocks.map((block) => {
    const group = [`<g transform="translate(0 ${height})">`, ...block.elements, '</g>'].join('\n');
    height += block.height;
    return group;
  });
  return [
    `${SVG_START} width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    ...groups,
    '</svg>\n',
  ].join('\n');
}
