import { schema, type Schema } from '@rl/tensor';

/* The option `inputs`: how the arrays of an observation are read. An array is named as in `observation.board`. */

/** One number of the observation. */
export interface Entry {
  readonly array: string;
  /** Its place in that array, in row-major order. */
  readonly index: number;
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
  /** Where the player is, on whom the board is then centred: in the cells with these codes, or at these coordinates. */
  readonly player?: { readonly channel: number; readonly codes: readonly number[] } | Record<'row' | 'column', Entry>;
  /** Whether action n belongs to cell n. */
  readonly actions?: boolean;
}

/** An array `[slots, columns]` that is read as a list of things. */
export interface ListInput {
  readonly as: 'list';
  /** What every column of an empty slot holds. Default: no slot is empty. */
  readonly padding?: number;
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

const entry = record({ array: string, index: countOrZero });
const codes = list(number(), '[0, 1, 2]');
const actions = optional(boolean);

const INPUT_SCHEMAS: Record<(BoardInput | ListInput)['as'], Schema<BoardInput | ListInput>> = {
  board: record({
    as: oneOf(['board']),
    shape: optional(list(count, '[10, 10]')),
    channels: optional(oneOf(['first', 'last'])),
    with: optional(list(string, '["observation.walls"]')),
    codes: list(codes, '[[0, 1, 2]]'),
    player: optional(either(record({ channel: countOrZero, codes }), record({ row: entry, column: entry }))),
    actions,
  }),
  list: record({
    as: oneOf(['list']),
    padding: optional(number()),
    position: optional(list(countOrZero, '[0, 1]')),
    player: optional(list(entry, '[{ array: "observation.player", index: 0 }]')),
    ordered: optional(boolean),
    actions,
  }),
};

export const inputsSchema: Schema<Inputs> = schema.dictionary(either(INPUT_SCHEMAS.board, INPUT_SCHEMAS.list));
