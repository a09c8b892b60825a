import { schema, type Schema } from '@rl/tensor';

/* The option `inputs`: how the arrays of an observation are read. An array is named as in `observation.board`. */

/** One number of the observation. */
export interface Entry {
  readonly array: string;
  /** Its place in that array, in row-major order. */
  readonly index: number;
}

/** The cells of a board that hold some codes. */
export interface Marks {
  readonly channel: number;
  readonly codes: readonly number[];
  /** The codes that count while no cell holds one of `codes`. */
  readonly otherwise?: readonly number[];
}

/** A number that tells a row or a column: the nearest whole number to `(value − start) / unit`. */
export interface CellEntry extends Entry {
  /** Default 0. */
  readonly start?: number;
  /** Default 1. */
  readonly unit?: number;
}

/** Where a board's player is: in marked cells, in the cell with a channel's highest value, or at these coordinates. */
export type BoardPlayer =
  Marks | { readonly anyOf: readonly Marks[] } | { readonly highestOf: number } | Record<'row' | 'column', CellEntry>;

export const ACTION_AXES = ['row', 'column', 'kind'] as const;

/** How a board's actions are numbered: as the elements of an array with these axes. */
export interface CellActions {
  /** How many actions each cell has. */
  readonly kinds: number;
  readonly order: readonly (typeof ACTION_AXES)[number][];
}

/** An array that is read as a board. */
export interface BoardInput {
  readonly as: 'board';
  /** For an array with one axis: the height and the width. */
  readonly shape?: readonly number[];
  /** For an array with three axes: where its channels are. Default `last`. */
  readonly channels?: 'first' | 'last';
  /** More arrays of the same height and width, each of which is one more channel. */
  readonly with?: readonly string[];
  /**
   * For each channel, the codes that its cells hold, the empty cell's first. Any other value counts as the nearest code.
   * A channel without codes holds amounts.
   */
  readonly codes: readonly (readonly number[])[];
  /** The board is centred on its player, if it has one. */
  readonly player?: BoardPlayer;
  /** Whether the actions belong to the cells. With `true`, action n belongs to cell n. */
  readonly actions?: boolean | CellActions;
  /** Whether the array is also read as plain numbers. */
  readonly numbers?: boolean;
}

/** An array `[slots, columns]` that is read as a list of things. */
export interface ListInput {
  readonly as: 'list';
  /** What an empty slot holds: in every column, or in each. Default: no slot is empty. */
  readonly padding?: number | readonly number[];
  /** The columns that hold a thing's position. */
  readonly position?: readonly number[];
  /** For each of those, the player's coordinate. Default: the positions are relative to the player already. */
  readonly player?: readonly Entry[];
  /** Whether a thing's slot may matter. The array is then also read as plain numbers. */
  readonly ordered?: boolean;
  /** Whether action n belongs to slot n. */
  readonly actions?: boolean;
}

/** The arrays that are read as boards or lists, by name. Any other is read as an image or as plain numbers. */
export type Inputs = Readonly<Record<string, BoardInput | ListInput>>;

const { boolean, count, countOrZero, either, list, number, oneOf, optional, record, string } = schema;

const place = { array: string, index: countOrZero };
const entry = record(place);
const cellEntry = record({ ...place, start: optional(number()), unit: optional(number({ above: 0 })) });
const codes = list(number(), '[0, 1, 2]');
const marks = record({ channel: countOrZero, codes, otherwise: optional(codes) });

const INPUT_SCHEMAS: Record<(BoardInput | ListInput)['as'], Schema<BoardInput | ListInput>> = {
  board: record({
    as: oneOf(['board']),
    shape: optional(list(count, '[10, 10]')),
    channels: optional(oneOf(['first', 'last'])),
    with: optional(list(string, '["observation.walls"]')),
    codes: list(codes, '[[0, 1, 2]]'),
    player: optional(
      either(
        either(marks, record({ anyOf: list(marks, '[{ channel: 0, codes: [1] }]') })),
        either(record({ highestOf: countOrZero }), record({ row: cellEntry, column: cellEntry })),
      ),
    ),
    actions: optional(
      either(boolean, record({ kinds: count, order: list(oneOf(ACTION_AXES), '["row", "column", "kind"]') })),
    ),
    numbers: optional(boolean),
  }),
  list: record({
    as: oneOf(['list']),
    padding: optional(either(number(), list(number(), '[-1, -1, 0]'))),
    position: optional(list(countOrZero, '[0, 1]')),
    player: optional(list(entry, '[{ array: "observation.player", index: 0 }]')),
    ordered: optional(boolean),
    actions: optional(boolean),
  }),
};

export const inputsSchema: Schema<Inputs> = schema.dictionary(either(INPUT_SCHEMAS.board, INPUT_SCHEMAS.list));
