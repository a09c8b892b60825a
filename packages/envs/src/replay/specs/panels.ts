import { COLORS } from '../../drawings/pen.js';
import { REPLAY_LIMITS } from '../replay.js';
import { Extent, rangeAt, type Grid, type Source } from './reading.js';
import { fitted, kindColor, shortNumber, type Area, type Panel } from './sketch.js';

/* One way to show each kind of array. */

const MOST_POINTS = 256;
const MOST_BARS = 256;
/** The least size of a cell, and height of a bar, that has room for a text. */
const LEAST_LABELLED = { cell: 24, bar: 15 };
/** In less than this width, a bar that has this height to itself goes under its name and value. */
const STACKED = { width: 300, height: 44 };

/** The channel that a cell shows: of those that are set there, the one that is set in the fewest cells. */
function rarestFirst({ rows, columns, channels, index }: Grid, values: ArrayLike<number>): number[] {
  const counts = Array.from({ length: channels }, (_, channel) => {
    let count = 0;
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < columns; column++) if (values[index(row, column, channel)] !== 0) count++;
    return count;
  });
  return [...counts.keys()].sort((a, b) => counts[a] - counts[b]);
}

/** A grid. Each code or channel has a colour, and an amount is that colour's strength. */
export function boardPanel(source: Source, grid: Grid, { x, y, width, height }: Area): Panel<Source> {
  const { rows, columns, channels, index } = grid;
  const side = width / columns;
  const gap = Math.min(2, side / 10);
  const extent = new Extent(rangeAt(source.spec, 0));
  let holdsCodes = true;
  const kindOf = (value: number): number => {
    const sign = value < 0 ? 1 : 0;
    if (!holdsCodes) return sign;
    return extent.low < 0 ? 2 * (Math.abs(value) - 1) + sign : value - 1;
  };
  return (sketch, read) => {
    const values = read(source);
    for (let i = 0; i < source.spec.size; i++) {
      holdsCodes &&= Number.isInteger(values[i]);
      extent.see(values[i]);
    }
    sketch.box(COLORS.scenery, { x, y, width, height });
    for (let i = 1; i < columns; i++) sketch.box(COLORS.ground, { x: x + i * side - gap / 2, y, width: gap, height });
    for (let i = 1; i < rows; i++) sketch.box(COLORS.ground, { x, y: y + i * side - gap / 2, width, height: gap });
    const order = rarestFirst(grid, values);
    const largest = Math.max(-extent.low, extent.high);
    const isLabelled = side >= LEAST_LABELLED.cell && (channels > 1 || extent.high - extent.low > 1);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const channel = order.find((channel) => values[index(row, column, channel)] !== 0);
        if (channel === undefined) continue;
        const value = values[index(row, column, channel)];
        const kind = channels > 1 ? channel : kindOf(value);
        const cell = { x: x + column * side + gap / 2, y: y + row * side + gap / 2 };
        const opacity = holdsCodes ? 1 : 0.15 + (0.85 * Math.abs(value)) / largest;
        sketch.box(kindColor(kind), { ...cell, width: side - gap, height: side - gap }, opacity);
        if (!isLabelled || !holdsCodes) continue;
        // Not everyone can tell the colours apart.
        const label = shortNumber(channels > 1 ? channel : value);
        const middle = { x: cell.x + (side - gap) / 2, y: cell.y + (side - gap) / 2, width: side - gap };
        sketch.text(label, middle, Math.min(0.45 * side, (1.5 * side) / label.length), 'center', COLORS.ground);
      }
    }
  };
}

const hex = (byte: number): string => byte.toString(16).padStart(2, '0');

/** Pixels: in colour if the channels come in threes, and otherwise in grey. Of a stack of frames, the last. */
export function imagePanel(source: Source, grid: Grid, area: Area): Panel<Source> {
  const { channels, index } = grid;
  const stride = Math.ceil(Math.max(grid.rows, grid.columns) / REPLAY_LIMITS.imageSide);
  const rows = Math.ceil(grid.rows / stride);
  const columns = Math.ceil(grid.columns / stride);
  const shown = channels % 3 === 0 ? [channels - 3, channels - 2, channels - 1] : Array<number>(3).fill(channels - 1);
  const extent = new Extent(rangeAt(source.spec, 0));
  return (sketch, read) => {
    const values = read(source);
    const colorAt = (row: number, column: number): number => {
      let color = 0;
      for (const channel of shown) {
        const value = values[index(row * stride, column * stride, channel)];
        extent.see(value);
        color = 256 * color + Math.round(255 * extent.share(value));
      }
      return color;
    };
    let runs = '';
    for (let row = 0; row < rows; row++) {
      for (let column = 0, count = 1; column < columns; column += count) {
        const color = colorAt(row, column);
        for (count = 1; column + count < columns && colorAt(row, column + count) === color;) count++;
        runs += color.toString(16).padStart(6, '0') + hex(count);
      }
    }
    sketch.pixels(area, columns, rows, runs);
  };
}

/** A point for each row that is not padding, at its first two numbers. A first column of flags is passed over. */
export function listPanel(source: Source, given: Area): Panel<Source> {
  const { spec } = source;
  const [slots, features] = spec.shape;
  const area = fitted(given, 1, 1);
  const extents = [0, 1, 2].slice(0, features).map((feature) => new Extent(rangeAt(spec, feature)));
  let startsWithFlag = features > 2;
  return (sketch, read) => {
    const values = read(source);
    const rows = Array.from({ length: Math.min(slots, MOST_POINTS) }, (_, slot) => ({
      slot,
      row: Array.from({ length: features }, (_, feature) => values[slot * features + feature]),
    })).filter(({ row }) => row.some((value) => value !== 0));
    startsWithFlag &&= rows.every(({ row }) => row[0] === 0 || row[0] === 1);
    for (const { row } of rows) extents.forEach((extent, feature) => extent.see(row[feature]));
    const first = startsWithFlag ? 1 : 0;
    const radius = Math.min(12, area.width / 24);
    const along = (axis: number, value: number): number =>
      radius + (area.width - 2 * radius) * extents[first + axis].share(value);
    sketch.box(COLORS.scenery, area);
    // Places are often relative to the player, who then stands where these lines cross.
    if (extents[first].low < 0) sketch.box(COLORS.outline, { ...area, x: area.x + along(0, 0), width: 1 });
    if (extents[first + 1].low < 0) sketch.box(COLORS.outline, { ...area, y: area.y + along(1, 0), height: 1 });
    for (const { slot, row } of rows) {
      const point = { x: area.x + along(0, row[first]), y: area.y + along(1, row[first + 1]) };
      sketch.disc(COLORS.object, point.x, point.y, radius);
      if (radius >= 8)
        sketch.text(String(slot), { ...point, width: 2 * radius }, 1.15 * radius, 'center', COLORS.ground);
    }
  };
}

/** A bar from 0 for each number: with its name and value where there is room, and otherwise side by side. */
export function barsPanel(sources: readonly Source[], { x, y, width, height }: Area): Panel<Source> {
  const bars = sources
    .flatMap((source) =>
      Array.from({ length: Math.min(source.spec.size, MOST_BARS) }, (_, element) => ({
        source,
        element,
        label: source.spec.size === 1 && source.name ? source.name : `${source.name}[${element}]`,
        extent: new Extent(rangeAt(source.spec, element)),
      })),
    )
    .slice(0, MOST_BARS);
  const pitch = Math.min(height / bars.length, 56);
  const isStacked = width < STACKED.width && pitch >= STACKED.height;
  const size = isStacked ? 19 : Math.min(0.75 * pitch, 20, width / 18);
  const longest = Math.max(...bars.map(({ label }) => label.length));
  const valueWidth = 4.5 * size;
  const labelWidth = isStacked ? width - valueWidth : Math.min(0.6 * size * longest, 0.36 * width);
  const track = isStacked
    ? { x, width }
    : { x: x + labelWidth + size / 2, width: width - labelWidth - valueWidth - size };
  return (sketch, read) =>
    bars.forEach(({ source, element, label, extent }, i) => {
      const value = read(source)[element];
      extent.see(value);
      const [from, to] = [extent.share(0), extent.share(value)].sort((a, b) => a - b);
      const color = value < 0 ? COLORS.object : COLORS.agent;
      if (pitch < LEAST_LABELLED.bar) {
        const column = { x: x + (i * width) / bars.length, width: (0.8 * width) / bars.length };
        sketch.box(COLORS.scenery, { ...column, y, height });
        return sketch.box(color, { ...column, y: y + (1 - to) * height, height: Math.max((to - from) * height, 1) });
      }
      const middle = y + height / 2 + (i - (bars.length - 1) / 2) * pitch;
      const row = isStacked ? { y: middle + 4, height: 12 } : { y: middle - 0.27 * pitch, height: 0.54 * pitch };
      const line = isStacked ? middle - 10 : middle;
      sketch.box(COLORS.scenery, { ...track, ...row });
      sketch.box(color, { ...row, x: track.x + from * track.width, width: Math.max((to - from) * track.width, 1) });
      sketch.text(label, { x, y: line, width: labelWidth }, size, 'left');
      sketch.text(shortNumber(value), { x: x + width, y: line, width: valueWidth }, size, 'right');
    });
}
