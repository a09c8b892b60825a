import { expect, test } from '@jest/globals';
import { allocate } from '@rl/tensor/internal';
import { ShardedColumns } from './sharded-columns.js';
import { consecutive, readPieces, savePieces, type ColumnType } from './table.js';

test('columns larger than one typed array are written, read and saved across their shards', () => {
  const types: ColumnType[] = [
    { dtype: 'float64', width: 3 },
    { dtype: 'uint8', width: 50 },
    { dtype: 'int32', width: 0 },
  ];
  const lengths: number[] = [];
  const sharded = (): ShardedColumns => {
    const source = (column: number, _: number, rows: number) => {
      if (column === 0) lengths.push(rows);
      return allocate(types[column].dtype, rows * types[column].width);
    };
    return new ShardedColumns(types, 10, source, 100);
  };
  const data = types.map(({ dtype, width }) => allocate(dtype, 10 * width).map((_, i) => i % 251));
  const [columns, copy] = [sharded(), sharded()];
  columns.write(data, 0, 0, 3);
  columns.write(data, 3, 3, 7);
  expect(lengths).toEqual([4, 4, 2]);
  const pieces = savePieces(columns, 10, {}, 250);
  expect(pieces).toHaveLength(4);
  readPieces(pieces, types).writeTo(copy);
  const read = types.map(({ dtype, width }) => allocate(dtype, 10 * width));
  read.forEach((out, column) => copy.read(column, consecutive(0, 10), out));
  expect(read).toEqual(data);
});
