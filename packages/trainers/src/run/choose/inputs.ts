import { channelOrder } from '@rl/nn/internal';
import { KEYS } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import { BoardCells } from '../../model/inputs/board-cells.js';
import { boardDesign, MOST_PLANES, planeCount } from '../../model/inputs/board.js';
import { listShape } from '../../model/inputs/list.js';
import type { BoardInput, Entry, ListInput, Marks } from '../../model/inputs/settings.js';
import { boardPlayer } from './board-player.js';
import { cellActions } from './cell-actions.js';
import { cellCodes } from './cell-codes.js';
import { flatShape } from './flat-boards.js';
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

/** Without a mask, a shorter list with as many slots as there are actions has them by chance. */
const LEAST_ACTED_SLOTS = 6;

const spell = ({ array, index }: Entry): string => `${array}[${index}]`;

function geometry(array: ObservedArray, sample: Sample): Pick<BoardInput, 'shape' | 'channels'> {
  const { shape, layout } = array.spec;
  if (shape.length === 1) return { shape: flatShape(array, sample) };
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
  const mark = ({ channel, codes: marks }: Marks): string =>
    codes[channel].length === 2 && codes.length > 1 ? `channel ${channel}` : `code ${marks.join(' or ')}`;
  const where =
    'row' in player
      ? `row ${spell(player.row)}, column ${spell(player.column)}`
      : 'highestOf' in player
        ? 'the highest value'
        : ('anyOf' in player ? player.anyOf : [player]).map(mark).join(' or ');
  return `${board}. The actions move ${where}, so the network sees the board from there.`;
}

/** @param arrays - Boards of one height and width, of which only the first may have channels. */
function readBoard(arrays: readonly ObservedArray[], sample: Sample, isSearched: boolean): FoundInput {
  const [first, ...others] = arrays;
  const placed = geometry(first, sample);
  const cells = new BoardCells(arrays, placed);
  const likely = cells.channels.map((_, channel) => cellCodes(cells, channel, sample.next));
  const codes = planeCount(likely) > MOST_PLANES ? likely.map((own) => (own.length > 2 ? [] : own)) : likely;
  const plain: BoardInput = {
    as: 'board',
    ...placed,
    ...(others.length > 0 && { with: others.map(({ name }) => name) }),
    codes,
  };
  // It refuses a board that is too large.
  boardDesign(cells, plain);
  const actions = cellActions(sample, cells);
  const player = actions || isSearched ? undefined : boardPlayer(sample, cells, codes);
  // A vector of counters looks the same, and better play takes those beyond any code.
  const isDoubtful = first.spec.shape.length === 1 && !player && !actions;
  const input = {
    ...plain,
    ...(player && { player }),
    ...(actions && { actions }),
    ...(isDoubtful && { numbers: true }),
  };
  return { name: first.name, input, message: describeBoard(cells, input) };
}

function describeList(name: string, slots: number, { padding, position, player, ordered, actions }: ListInput): string {
  const things =
    padding === undefined ? `${slots} things` : `up to ${slots} things, padded with ${[padding].flat().join(', ')}`;
  const columns = position?.length === 1 ? `Column ${position[0]} is` : `Columns ${position?.join(' and ')} are`;
  return [
    `${name} is a list of ${things}, which all pass through the same layers.`,
    position && `${columns} read as a thing's distance from ${player?.map(spell).join(' and ') ?? 'the player'}.`,
    ordered && 'Their order may matter, so it is also read as plain numbers.',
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
  const extra = (sample.choices?.count ?? 0) - slots;
  const hasMask = sample.arrays.all.some(({ path }) => path[0] === KEYS.actionMask);
  const { ordered, ...located } = listPlayer(things, sample);
  const input: ListInput = {
    as: 'list',
    ...(padding !== undefined && { padding }),
    ...((padding === undefined || (ordered && !isDeclared)) && { ordered: true }),
    ...located,
    ...((extra === 0 || extra === 1) && (hasMask || slots >= LEAST_ACTED_SLOTS) && { actions: true }),
  };
  return { name: array.name, input, message: describeList(array.name, slots, input) };
}

/**
 * The boards and lists in one observer's observation.
 *
 * @param reading.readsImages - Whether the user has said how images are to be read. None is then taken for a board.
 * @param reading.isSearched - Whether the network is to judge positions for a search, and so needs every cell of a board.
 */
export function findInputs(
  sample: Sample,
  { readsImages, isSearched }: Record<'readsImages' | 'isSearched', boolean>,
): FoundInput[] {
  const arrays = sample.arrays.all.filter((array) => mayHaveLayout(array, readsImages));
  const layouts = arrays.map((array) => layoutOf(array, sample));
  const boards: ObservedArray[][] = [];
  for (const array of arrays.filter((_, i) => layouts[i] === 'board')) {
    const alike = boards.find(([{ spec }]) => spec.shape.length < 3 && spec.shape.join() === array.spec.shape.join());
    if (alike) alike.push(array);
    else boards.push([array]);
  }
  return [
    ...boards.map((layers) => readBoard(layers, sample, isSearched)),
    ...arrays.filter((_, i) => layouts[i] === 'list').map((array) => readList(array, sample)),
  ];
}
