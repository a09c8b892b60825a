import { sizeOf } from '@rl/tensor/internal';
import { costOf } from '../../loops/elementwise.js';
import { loadsOf, mapAccesses, nodesOf, valuesOf, writesOf } from '../../schedule/kernel.js';
import type { Access, Buffer, ConvolveKernel, MatmulKernel } from '../../schedule/kernel.js';
import { coarsest, dense, restride } from '../../schedule/layout.js';
import { hasFastTf32, type Hardware } from '../hardware.js';
import type { Library } from './library.js';
import { finishStep } from './pointwise.js';
import { TaskWriter, termsOf, THREADS, type Axes, type Task } from './task.js';
import { PLAIN_CORE, TENSOR_CORE, TILE, wordsOfTile } from './tiles.js';

/*
 * Products, with their epilogues. Those of reinforcement learning are small, so the first aim is to occupy every
 * multiprocessor. A long depth is cut into pieces, whose sums are added in order: by the tile's own block if there are
 * enough tiles, and otherwise each piece gets a block and a second pass adds them. The arithmetic is the same either way,
 * and is chosen without regard to the number of rows. So a row's result does not depend on its batch.
 */

/** Up to this depth a tile would not pay, and each thread makes one result from global memory. */
export const SHALLOW = 16;
/** A depth of up to `whole` is one piece. A longer one has at most `most`, of at least `shortest` steps. */
const PIECES = { whole: 512, shortest: 256, most: 128 };
/** From this depth on, a product that is not small uses the tensor cores. */
const TENSOR_DEPTH = 64;
/** An epilogue of up to this many instructions is unrolled, so that its loads overlap. */
const SHORT_EPILOGUE = 40;

type Product = MatmulKernel | ConvolveKernel;

/** Whether a product is summed in float32 and in one piece on every GPU. */
export const isSmall = (kernel: Product): boolean =>
  kernel.kind === 'matmul' && kernel.depth <= PIECES.whole && kernel.depth * kernel.extents.at(-1)! < 2 ** 16;

/** Where a schedule's kernels run. */
export interface Setting {
  readonly library: Library;
  readonly hardware: Hardware;
  /** Whether a buffer starts on a multiple of 128 bits. One that a loop steps through may not. */
  isAligned(buffer: Buffer): boolean;
}

/** A product as matrices `[batches, rows, depths]` by `[batches, depths, columns]`, where each may be several axes. */
interface Matrices {
  readonly batches: readonly number[];
  readonly rows: readonly number[];
  readonly depths: readonly number[];
}

type Strided = readonly [extents: readonly number[], strides: readonly number[]];

/** The extent and the stride of each run of evenly spaced elements, outermost first. */
function runsOf([extents, strides]: Strided): { extent: number; stride: number }[] {
  const merged = coarsest(extents, [strides]);
  return restride(strides, extents, merged)!.map((stride, axis) => ({ extent: merged[axis], stride }));
}

/** The name of a struct that says where step `k` of line `i` lies and how to load it, as `Panel` needs. */
function placesOf({ library, isAligned }: Setting, operand: Access, batches: Strided, lines: Strided, depths: Strided) {
  const [outer, along, deep] = [batches, lines, depths].map(runsOf);
  const byDepth = Math.abs(deep.at(-1)!.stride) === 1;
  const inner = (byDepth ? deep : along).at(-1);
  const jumps = [...outer, ...along, ...deep].map((run) => (run === inner ? run.extent : run.stride));
  const isWide =
    inner?.stride === 1 && isAligned(operand.buffer) && [operand.offset, ...jumps].every((x) => x % 4 === 0);
  const terms = [0, ...termsOf(['i', lines[0]], lines[1]), ...termsOf(['k', depths[0]], depths[1])];
  const body =
    `{static constexpr int LINES=${sizeOf(lines[0])},WIDTH=${isWide ? 4 : 1};static constexpr bool BY_DEPTH=${byDepth};` +
    `DEVICE int at(unsigned i,unsigned k){return ${terms.join('+')};}};`;
  return library.named('Places', body, (name) => `struct ${name}${body}`);
}

/** How a product is divided among blocks. */
interface Tiling {
  readonly height: number;
  readonly width: number;
  readonly chunk: number;
  /** The steps in a piece of the depth. */
  readonly piece: number;
  readonly pieces: number;
  /** Whether each piece has blocks of its own. */
  readonly isSplit: boolean;
}

function tilingOf({ multiprocessors }: Hardware, batch: number, m: number, depth: number, n: number): Tiling {
  const piece = depth <= PIECES.whole ? depth : Math.max(PIECES.shortest, 64 * Math.ceil(depth / PIECES.most / 64));
  const pieces = Math.ceil(depth / piece);
  const tiles = (height: number, width: number): number => batch * Math.ceil(m / height) * Math.ceil(n / width);
  const enough = 2 * multiprocessors;
  const isSplit = pieces > 1 && tiles(32, 32) < enough;
  const [height, width] = [m, n].map((extent) => (extent > 32 ? 64 : 32));
  const isLarge = height * width > 32 * 32 && tiles(height, width) * (isSplit ? pieces : 1) >= enough;
  const tile = isLarge ? { height, width } : { height: 32, width: 32 };
  return { ...tile, chunk: Math.min(isLarge ? 32 : 64, 8 * Math.ceil(depth / 8)), piece, pieces, isSplit };
}

function productTasks(setting: Setting, kernel: Product, { batches, rows, depths }: Matrices): Task[] {
  const { library, hardware } = setting;
  const { extents, a, b, stores } = kernel;
  const [m, depth, n] = [sizeOf(rows), sizeOf(depths), extents.at(-1)!];
  const [batch, row, column, k]: Axes[] = [
    ['batch', batches],
    ['row', rows],
    ['column', [n]],
    ['k', depths],
  ];
  const epilogue = (w: TaskWriter): void => w.storeAll(stores, (access) => w.element(access, batch, row, column));
  const eachResult = (w: TaskWriter): number => {
    const blocks = w.eachPoint(sizeOf(extents));
    w.line(`const unsigned column=point%${n},row=point/${n}%${m},batch=point/${m * n};word product=0;`);
    return blocks;
  };
  const w = new TaskWriter(library);

  if (depth <= SHALLOW) {
    const blocks = eachResult(w);
    const factors = [w.element(a, batch, row, k), w.element(b, batch, k, column)];
    w.line(`for(unsigned k=0;k<${depth};k++)product=W(__fmaf_rn(F(${factors.join('),F(')}),F(product)));`);
    epilogue(w);
    return [finishStep(w, kernel, blocks)];
  }

  const { height, width, chunk, piece, pieces, isSplit } = tilingOf(hardware, sizeOf(batches), m, depth, n);
  const onTensorCores = hasFastTf32(hardware) && depth >= TENSOR_DEPTH && !isSmall(kernel);
  library.include(TILE);
  library.include(onTensorCores ? TENSOR_CORE : PLAIN_CORE);
  const [outerA, outerB] = [a, b].map(({ strides }): Strided => [batches, strides.slice(0, batches.length)]);
  const [inA, inB] = [a, b].map(({ strides }) => strides.slice(batches.length));
  const shape = [
    `${onTensorCores ? 'TensorCore' : 'PlainCore'}<${height},${width}>,${height},${width}`,
    placesOf(setting, a, outerA, [rows, inA.slice(0, rows.length)], [depths, inA.slice(rows.length)]),
    placesOf(setting, b, outerB, [[n], inB.slice(-1)], [depths, inB.slice(0, -1)]),
    depth,
    chunk,
  ];
  const [down, across] = [Math.ceil(m / height), Math.ceil(n / width)];
  const tiles = sizeOf(batches) * down * across;
  const steps = pieces > 1 ? `piece*${piece},piece+1<${pieces}?(piece+1)*${piece}:${depth}` : `0,${depth}`;
  const multiply = `tile<${shape.join()}>(&${w.element(a, batch)},&${w.element(b, batch)},top,left,${steps});`;
  const words = wordsOfTile(height, width, chunk);
  const eachTurn = `for(unsigned turn=0;turn<${(height * width) / THREADS};turn++){const unsigned i=turn*${THREADS}+threadIdx.x;`;
  const eachInTile = (start: number, isShort: boolean, body: () => void): void => {
    w.line(`#pragma unroll ${isShort ? 4 : 1}`, eachTurn, `const unsigned row=top+i/${width},column=left+i%${width};`);
    w.line(`if(${m % height === 0 || `row<${m}`}&&${n % width === 0 || `column<${n}`}){`);
    w.line(`const word product=W(((float*)shared)[${start}+i]);`);
    body();
    w.line('}}');
  };
  w.line(`const unsigned batch=block/${down * across}%${sizeOf(batches)};`);
  w.line(`const unsigned top=block/${across}%${down}*${height},left=block%${across}*${width};`);

  if (isSplit) {
    const buffer: Buffer = { size: pieces * sizeOf(extents), home: { kind: 'temporary' } };
    const sums: Access = { buffer, ...dense([pieces, ...extents]) };
    const sum = (writer: TaskWriter): string => writer.element(sums, ['piece', [pieces]], batch, row, column);
    w.line(`const unsigned piece=block/${tiles};`, multiply);
    eachInTile(0, true, () => w.line(`${sum(w)}=product;`));
    const join = new TaskWriter(library);
    const blocks = eachResult(join);
    join.line('#pragma unroll 8', `for(unsigned piece=0;piece<${pieces};piece++)`);
    join.line(`product=W(__fadd_rn(F(product),F(${sum(join)})));`);
    epilogue(join);
    const others = loadsOf(valuesOf(stores)).map((access) => access.buffer);
    return [
      w.finish([buffer], [a.buffer, b.buffer], pieces * tiles, words),
      join.finish(writesOf(kernel), [buffer, ...others], blocks),
    ];
  }

  // The sum of the pieces so far lies after the tile's own words.
  const start = pieces > 1 ? words : 0;
  if (pieces > 1) {
    w.line('#pragma unroll 1', `for(unsigned piece=0;piece<${pieces};piece++){`, multiply, eachTurn);
    w.line(`float*const sum=(float*)shared+i;sum[${start}]=__fadd_rn(piece>0?sum[${start}]:0.f,*sum);}`);
    w.line('__syncthreads();}');
  } else w.line(multiply);
  eachInTile(start, costOf(nodesOf(valuesOf(stores))) <= SHORT_EPILOGUE, () => epilogue(w));
  return [finishStep(w, kernel, tiles, Math.max(words, start + height * width))];
}

/** The tasks of a matrix product, in order. */
export function matmulTasks(setting: Setting, kernel: MatmulKernel): Task[] {
  const [batches, m] = kernel.extents;
  return productTasks(setting, kernel, { batches: [batches], rows: [m], depths: [kernel.depth] });
}

/** Rows are taken in the order in which they lie in the images. For a filter's gradient that puts the channels last. */
export function convolveTasks(setting: Setting, kernel: ConvolveKernel): Task[] {
  const { extents, a, stores, depths } = kernel;
  const order = [...extents.keys()].slice(0, -1).sort((i, j) => Math.abs(a.strides[j]) - Math.abs(a.strides[i]));
  const ordered = (list: readonly number[]): number[] => list.map((x, axis) => list[order[axis]] ?? x);
  const reorder = (access: Access): Access => ({ ...access, strides: ordered(access.strides) });
  const turned = { ...kernel, extents: ordered(extents), a: reorder(a), stores: mapAccesses(stores, reorder) };
  return productTasks(setting, turned, { batches: [], rows: turned.extents.slice(0, -1), depths });
}
