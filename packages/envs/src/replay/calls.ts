import { REPLAY_LIMITS, type PictureCall } from './replay.js';

/* All that a picture may do to a context. None of it reads from the context or loads anything. */

/** The values of each call, as a pattern with `n` for a number and `s` for a text. */
type Signatures = Readonly<Record<string, string>>;

export const PROPERTIES: Signatures = {
  fillStyle: 's',
  strokeStyle: 's',
  globalAlpha: 'n',
  lineWidth: 'n',
  lineCap: 's',
  lineJoin: 's',
  font: 's',
  textAlign: 's',
  textBaseline: 's',
};

export const METHODS: Signatures = {
  save: '',
  restore: '',
  translate: 'nn',
  rotate: 'n',
  scale: 'nn',
  transform: 'n{6}',
  setTransform: 'n{6}',
  resetTransform: '',
  beginPath: '',
  closePath: '',
  moveTo: 'nn',
  lineTo: 'nn',
  arc: 'n{5,6}',
  arcTo: 'n{5}',
  ellipse: 'n{7,8}',
  quadraticCurveTo: 'n{4}',
  bezierCurveTo: 'n{6}',
  rect: 'n{4}',
  roundRect: 'n{4,8}',
  setLineDash: 'n{0,8}',
  fill: 's?',
  stroke: '',
  clip: 's?',
  fillRect: 'n{4}',
  strokeRect: 'n{4}',
  clearRect: 'n{4}',
  fillText: 'sn{2,3}',
  strokeText: 'sn{2,3}',
};

/** The four numbers of a linear gradient or the six of a radial one, and then the colour and the offset of each stop. */
const GRADIENT = 'n{4}(nn)?(sn){0,16}';

const OTHERS: Signatures = {
  fillGradient: GRADIENT,
  strokeGradient: GRADIENT,
  /** x, y, width, height, columns, rows, and the runs of {@link PIXEL_RUN}. */
  pixels: 'n{6}s',
};

/** The characters of a run of equal pixels within a row, in hexadecimal: six for their colour, and two for their number. */
export const PIXEL_RUN = 8;
const MOST_VALUES = 38;

const PATTERNS = new Map(
  Object.entries({ ...PROPERTIES, ...METHODS, ...OTHERS }).map(([name, values]) => [name, new RegExp(`^${values}$`)]),
);

/** Whether a value is a call that a picture may make. A canvas also ignores one with a number that is not finite. */
export function isPictureCall(call: unknown): call is PictureCall {
  if (!Array.isArray(call) || call.length > 1 + MOST_VALUES) return false;
  const longest = call[0] === 'pixels' ? PIXEL_RUN * REPLAY_LIMITS.imageSide ** 2 : REPLAY_LIMITS.text;
  let kinds = '';
  for (let i = 1; i < call.length; i++) {
    const value: unknown = call[i];
    kinds += Number.isFinite(value) ? 'n' : typeof value === 'string' && value.length <= longest ? 's' : '?';
  }
  return PATTERNS.get(call[0])?.test(kinds) ?? false;
}
