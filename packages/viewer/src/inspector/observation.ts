import type { NamedValues } from '@rl/envs/replay';
import { el } from '../dom.js';
import { formatCount, formatNumber } from '../format.js';

/** The numbers shown of one observation. More would make each step of the scrubber slow. */
const MOST_NUMBERS = 2048;
const MOST_CHANNELS = 16;
/** So that a cell's place in a long list is easy to count. */
const WRAP = 10;

/** A number on a ground whose strength is its size, so that a board's pieces stand out from its empty cells. */
function cell(value: number, largest: number): HTMLElement {
  const element = el('td', { class: value === 0 ? 'zero' : undefined }, formatNumber(value));
  if (value !== 0) element.style.setProperty('--strength', `${Math.round(6 + (22 * Math.abs(value)) / largest)}%`);
  if (value < 0) element.style.setProperty('--tint', 'var(--warning)');
  return element;
}

function grid(name: string, values: readonly number[], columns: number): HTMLElement {
  const largest = Math.max(...values.map(Math.abs));
  const rows = Array.from({ length: Math.ceil(values.length / columns) }, (_, row) =>
    el('tr', {}, ...values.slice(row * columns, (row + 1) * columns).map((value) => cell(value, largest))),
  );
  return el('table', {}, el('caption', {}, name), el('tbody', {}, ...rows));
}

function list(entries: readonly (readonly [name: string, value: number])[]): HTMLElement {
  const items = entries.map(([name, value]) => el('div', {}, el('dt', {}, name), el('dd', {}, formatNumber(value))));
  return el('dl', {}, ...items);
}

function arrayTables({ name, shape }: NamedValues, values: readonly number[]): HTMLElement[] {
  const title = `${name} ${shape.join(' × ')}`.trim();
  const last = Math.max(shape.at(-1) ?? 1, 1);
  if (shape.length < 2) {
    // A mask, or a row of codes.
    if (name !== '' && values.every(Number.isInteger)) return [grid(name, values, WRAP)];
    return [list(values.map((value, index) => [`${name}[${index}]`, value]))];
  }
  const isFirst = shape[0] !== shape[1] && (shape[1] === last || shape[0] < last);
  const channels = isFirst ? shape[0] : last;
  if (shape.length !== 3 || channels > MOST_CHANNELS) return [grid(title, values, last)];
  const channelAt = (index: number): number => (isFirst ? Math.floor(index / (shape[1] * last)) : index % last);
  return Array.from({ length: channels }, (_, channel) => values.filter((_, index) => channelAt(index) === channel))
    .filter((plane) => plane.length > 0)
    .map((plane, channel) => grid(`${title}, channel ${channel}`, plane, isFirst ? last : Math.max(shape[1], 1)));
}

/** An observation's numbers: the single ones by name, and each array in its own shape. */
export function observationTables(observation: readonly NamedValues[]): HTMLElement[] {
  const isSingle = ({ shape, values }: NamedValues): boolean =>
    values.length === 1 && shape.every((size) => size === 1);
  const singles = observation.filter(isSingle);
  const parts = singles.length > 0 ? [list(singles.map(({ name, values }) => [name || 'value', values[0]]))] : [];
  let left = MOST_NUMBERS;
  for (const array of observation.filter((entry) => !isSingle(entry))) {
    const values = array.values.slice(0, left);
    const size = array.shape.reduce((product, side) => product * side, 1);
    left -= values.length;
    if (values.length > 0) parts.push(...arrayTables(array, values));
    if (values.length === size) continue;
    const shown =
      values.length === 0 ? 'too many to show' : `of which these are the first ${formatCount(values.length)}`;
    parts.push(el('p', { class: 'note' }, `${array.name || 'It'} has ${formatCount(size)} numbers, ${shown}.`));
  }
  return parts;
}
