import { UsageError } from '../errors.js';
import { checkChoice } from '../options.js';
import { formatShape, type Shape } from '../shape.js';

/**
 * What the axes of an observation's array mean, which decides how a network reads it.
 *
 * - `board` is `[height, width]`, or has channels too, on the side that the shape suggests.
 * - `channels-first` is a board of `[channels, height, width]`.
 * - `channels-last` is a board of `[height, width, channels]`.
 * - `list` is `[slots, features]`: things in any order, padded with rows of zeros.
 * - `numbers` has no structure.
 */
export type Layout = 'board' | 'channels-first' | 'channels-last' | 'list' | 'numbers';

/** The option that the spec of every array takes. */
export interface LayoutOptions {
  /** What the axes mean. Default: training works it out. */
  readonly layout?: Layout;
}

const FORMS: Record<Layout, { readonly ranks?: readonly number[]; readonly axes: string }> = {
  board: { ranks: [2, 3], axes: '[height, width], with or without channels' },
  'channels-first': { ranks: [3], axes: '[channels, height, width]' },
  'channels-last': { ranks: [3], axes: '[height, width, channels]' },
  list: { ranks: [2], axes: '[slots, features]' },
  numbers: { axes: 'any shape' },
};

const LAYOUTS = Object.keys(FORMS) as Layout[];

const fits = (layout: Layout, shape: Shape): boolean => FORMS[layout].ranks?.includes(shape.length) ?? true;

/** Returns `layout` if it is absent, or suits the shape. */
export function checkLayout(where: string, layout: Layout | undefined, shape: Shape): Layout | undefined {
  if (layout === undefined || fits(checkChoice(where, 'layout', layout, LAYOUTS), shape)) return layout;
  const fitting = LAYOUTS.filter((other) => fits(other, shape)).map((other) => `'${other}'`);
  const reshape = /categorical/i.test(where)
    ? `Add axes with stacked(spec, count, { layout: '${layout}' })`
    : 'Give the spec such a shape (observe may still return a flat list)';
  throw new UsageError(
    `${where}: the layout '${layout}' is for ${FORMS[layout].axes}, but the shape is ${formatShape(shape)}. ` +
      `${reshape}, or choose a layout that fits: ${fitting.join(', ')}.`,
  );
}
