import { channelOrder } from '@rl/nn/internal';
import { KEYS } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import { BoardCells } from '../../model/inputs/board-cells.js';
import { boardDesign } from '../../model/inputs/board.js';
import { listShape } from '../../model/inputs/list.js';
import type { BoardInput, Entry, ListInput } from '../../model/inputs/settings.js';
import { boardPlayer } from './board-player.js';
import { cellCodes } from './cell-codes.js';
import { layoutOf, mayHaveLayout } from './layouts.js';
import { listPlayer } from './list-player.js';
import type { Sample } from './sample.js';
import { Things } from './things.js';

/** How one array is to be read, and that in a sentence. */
export interface FoundInput {
  readonly name: string;
  readonly input: BoardInput | ListInput;
  readonly message: string;
}

/** A board may have so many actions after those of its cells, such as passing. */
const EXTRA_ACTIONS = 2;
/** Without a mask, a shorter list with as many slots as there are actions has them by chance. */
const LEAST_ACTED_SLOTS = 6;

const spell = ({ array, index }: Entry): string => `${array}[${index}]`;

function actionCount({ observer: { action } }: Sample): number {
  return action?.kind === 'categorical' && action.size === 1 ? action.count : 0;
}

function geometry({ spec: { shape, size, layout } }: ObservedArray): Pick<BoardInput, 'shape' | 'channels'> {
  if (shape.length === 1) return { shape: [Math.sqrt(size), Math.sqrt(size)] };
  if (shape.length === 2) return {};
  if (layout === 'channels-first' || layout === 'channels-last')
    return { channels: layout === 'channels-first' ? 'first' : 'last' };
  return { channels: channelOrder(shape) };
}

function describeBoard({ height, width, arrays }: BoardCells, { codes, player, actions }: BoardInput): string {
  const [own] = codes;
  const cells = own.length === 0 ? 'amounts' : `${own.length} cell codes`;
  const contents = codes.length > 1 ? `with ${codes.length} channels` : `of ${cells}`;
  const names = arrays.map(({ name }) => name).join(' with ');
  const board = `${names} is a ${height}×${width} board ${contents}`;
  if (actions) return `${board}. It gets convolutions, and an output for each cell.`;
  if (!player) return `${board}. It gets convolutions.`;
  const mark = (channel: number, marks: readonly number[]): string =>
    codes[channel].length === 2 && codes.length > 1 ? `channel ${channel}` : `code ${marks.join(' or ')}`;
  const where =
    'channel' in player
      ? mark(player.channel, player.codes)
      : `row ${spell(player.row)}, column ${spell(player.column)}`;
  return `${board}. The actions move ${where}, so the network sees the board from there.`;
}

/** @param arrays - Boards of one height and width, of which only the first may have channels. */
function readBoard(arrays: readonly ObservedArray[], sample: Sample): FoundInput {
  const [first, ...others] = arrays;
  const cells = new BoardCells(arrays, geometry(first));
  const codes = cells.channels.map((_, channel) => cellCodes(cells, channel, sample.next));
  const extra = actionCount(sample) - cells.count;
  const actions = extra >= 0 && extra <= EXTRA_ACTIONS;
  const plain: BoardInput = {
    as: 'board',
    ...geometry(first),
    ...(others.length > 0 && { with: others.map(({ name }) => name) }),
    codes,
  };
  // It refuses a board that is too large.
  boardDesign(cells, plain);
  const player = actions ? undefined : boardPlayer(sample, cells, codes);
  const input = { ...plain, ...(player && { player }), ...(actions && { actions }) };
  return { name: first.name, input, message: describeBoard(cells, input) };
}

function describeList(name: string, slots: number, { padding, position, player, actions }: ListInput): string {
  const things = padding === undefined ? `${slots} things` : `up to ${slots} things, padded with ${padding}`;
  const columns = position?.length === 1 ? `Column ${position[0]} is` : `Columns ${position?.join(' and ')} are`;
  return [
    `${name} is a list of ${things}, which all pass through the same layers.`,
    position && `${columns} read as a thing's distance from ${player?.map(spell).join(' and ') ?? 'the player'}.`,
    actions && 'Each gets an output of its own.',
  ]
    .filter(Boolean)
    .join(' ');
}

function readList(array: ObservedArray, sample: Sample): FoundInput {
  const [slots] = listShape(array);
  const things = new Things(array, sample);
  const isDeclared = array.spec.layout === 'list';
  const padding = things.padding ?? (isDeclared ? 0 : undefined);
  const extra = actionCount(sample) - slots;
  const hasMask = sample.arrays.all.some(({ path }) => path[0] === KEYS.actionMask);
  const input: ListInput = {
    as: 'list',
    ...(padding === undefined ? { ordered: true } : { padding }),
    ...listPlayer(things, sample),
    ...((extra === 0 || extra === 1) && (hasMask || slots >= LEAST_ACTED_SLOTS) && { actions: true }),
  };
  return { name: array.name, input, message: describeList(array.name, slots, input) };
}

/**
 * The boards and lists in one observer's observation.
 *
 * @param readsImages - Whether the user has said how images are to be read. None is then taken for a board.
 */
export function findInputs(sample: Sample, readsImages: boolean): FoundInput[] {
  const arrays = sample.arrays.all.filter((array) => mayHaveLayout(array, readsImages));
  const layouts = arrays.map((array) => layoutOf(array, sample));
  const boards: ObservedArray[][] = [];
  for (const array of arrays.filter((_, i) => layouts[i] === 'board')) {
    const alike = boards.find(([{ spec }]) => spec.shape.length < 3 && spec.shape.join() === array.spec.shape.join());
    if (alike) alike.push(array);
    else boards.push([array]);
  }
  return [
    ...boards.map((layers) => readBoard(layers, sample)),
    ...arrays.filter((_, i) => layouts[i] === 'list').map((array) => readList(array, sample)),
  ];
}
