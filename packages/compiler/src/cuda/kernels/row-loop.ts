import { sizeOf } from '@rl/tensor/internal';
import { identityOf, type Reducer } from '../../graph/graph.js';
import { costOf } from '../../loops/elementwise.js';
import { loadsOf, mapAccesses, nodesOf, replacingLoads, valuesOf, writesOf } from '../../schedule/kernel.js';
import type { Access, Buffer, Expression, Home, Loop, Step, Store } from '../../schedule/kernel.js';
import { dense } from '../../schedule/layout.js';
import { wordOf } from './library.js';
import { isSmall, SHALLOW, type Setting } from './matmul.js';
import { inTime, isPrivate } from './pointwise.js';
import { TERMS, WARP } from './reduce.js';
import { TaskWriter, termsOf, THREADS, type Axes, type Task } from './task.js';

/*
 * A loop in which each row of a batch needs only its own past, as in a recurrent layer, runs as one task. A block takes a
 * few rows through all of time, keeps their carries and temporaries in shared memory, and has barriers where the launches
 * would be. Each sum has the order that its own kernel gives it, so the bits are the same whichever way a loop runs.
 */

/**
 * Beyond these, launches for each step are faster or the task would not fit. `work` counts the instructions of one
 * multiprocessor in a step, and `words` is the shared memory that a block may have without asking.
 */
const MOST = { kernels: 32, buffers: 256, work: 2 ** 18, words: 12 * 1024 };

/** A kernel as stores at each point of `extents`, which may use a sum over `inner` as their `product`. */
interface Part {
  readonly extents: readonly number[];
  readonly stores: readonly Store[];
  readonly inner: readonly number[];
  /** Over `extents` and then `inner`. None for a map. */
  readonly factors: readonly Expression[];
  readonly reducer: Reducer;
  /** The threads that share a sum: one, the quarters of a product's tile, or a warp. */
  readonly lanes: number;
}

const QUARTERS = 4;

function asPart(step: Step): Part | undefined {
  if (step.kind === 'map') return { ...step, inner: [], factors: [], reducer: 'add', lanes: 1 };
  if (step.kind === 'matmul' && isSmall(step)) {
    const { a, b, depth } = step;
    const factors = [
      { ...a, strides: a.strides.toSpliced(2, 0, 0) },
      { ...b, strides: [b.strides[0], 0, b.strides[2], b.strides[1]] },
    ].map((access): Expression => ({ op: 'load', dtype: 'float32', access }));
    return { ...step, inner: [depth], factors, reducer: 'add', lanes: depth <= SHALLOW ? 1 : QUARTERS };
  }
  if (step.kind !== 'reduce') return undefined;
  const { extents, kept, target, factors } = step;
  const inner = extents.slice(kept);
  if (sizeOf(inner) > TERMS.warp) return undefined;
  const access = { ...target, strides: target.strides.slice(0, kept) };
  const stores = [{ access, value: { op: 'product', dtype: factors[0].dtype } as const }];
  return { ...step, extents: extents.slice(0, kept), stores, inner, lanes: sizeOf(inner) <= TERMS.thread ? 1 : WARP };
}

const leadingAxis = ({ extents }: Part): number => extents.findIndex((extent) => extent > 1);

/** The part for one of `rows` rows, which divide its leading axis. Each access gets a first stride, between rows. */
function forOneRow(part: Part, rows: number): Part {
  const axis = leadingAxis(part);
  const extents = axis < 0 ? part.extents : part.extents.with(axis, part.extents[axis] / rows);
  const lift = (access: Access): Access => ({
    ...access,
    strides: [axis < 0 ? 0 : access.strides[axis] * extents[axis], ...access.strides],
  });
  const factors = part.factors.map(replacingLoads((load) => ({ ...load, access: lift(load.access) })));
  return { ...part, extents, factors, stores: mapAccesses(part.stores, lift) };
}

const loadsIn = ({ factors, stores }: Part): Access[] => loadsOf([...factors, ...valuesOf(stores)]);
const accessesIn = (part: Part): Access[] => [...loadsIn(part), ...part.stores.map(({ access }) => access)];

/** Whether a row touches only its own share of each carry and temporary. */
function keepsToItsRow(part: Part, rows: number): boolean {
  const extents = [...part.extents, ...part.inner];
  return accessesIn(part).every(({ buffer, offset, strides: [between, ...within] }) => {
    if (!isPrivate(buffer) || rows === 1) return true;
    const reach = within.map((stride, axis) => stride * (extents[axis] - 1));
    const lowest = reach.reduce((sum, distance) => sum + Math.min(distance, 0), offset);
    const highest = reach.reduce((sum, distance) => sum + Math.max(distance, 0), offset);
    return between * rows === buffer.size && lowest >= 0 && highest < between;
  });
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const total = (numbers: readonly number[]): number => numbers.reduce((sum, x) => sum + x, 0);
const threadsFor = ({ extents, lanes }: Part): number => sizeOf(extents) * lanes;

function workOf({ extents, inner, factors, stores }: Part): number {
  return sizeOf(extents) * (sizeOf(inner) * (1 + costOf(nodesOf(factors))) + costOf(nodesOf(valuesOf(stores))));
}

/** How a loop's rows are shared out. */
interface Rows {
  readonly rows: number;
  readonly perBlock: number;
  readonly parts: readonly Part[];
  /** The carries and temporaries. */
  readonly own: readonly Buffer[];
}

/** A body that mixes its rows counts as one row, and may still be small enough. */
function divide({ body }: Loop, multiprocessors: number): Rows | undefined {
  const whole = body.map(asPart).filter((part) => part !== undefined);
  if (whole.length < body.length || whole.length === 0 || whole.length > MOST.kernels) return undefined;
  if (whole.some((part) => threadsFor(part) === 0)) return undefined;
  const leading = whole.map((part) => part.extents[leadingAxis(part)] ?? 1).reduce(gcd);
  const rows = whole.every((part) => keepsToItsRow(forOneRow(part, leading), leading)) ? leading : 1;
  const parts = whole.map((part) => forOneRow(part, rows));
  const buffers = [...new Map(parts.flatMap(accessesIn).map(({ buffer }) => [buffer.home, buffer])).values()];
  const own = buffers.filter(isPrivate);
  const fitting = Math.floor((MOST.words * rows) / total(own.map(({ size }) => size)));
  const perBlock = Math.min(rows, fitting, Math.max(1, Math.floor(THREADS / Math.max(...parts.map(threadsFor)))));
  if (perBlock === 0 || buffers.length > MOST.buffers) return undefined;
  const work = total(parts.map(workOf)) * perBlock * Math.ceil(rows / perBlock / multiprocessors);
  return work <= MOST.work ? { rows, perBlock, parts, own } : undefined;
}

/** Leaves a part's sum in the `product` of its first lane. Every thread reaches the shuffles. */
function writeSum(w: TaskWriter, part: Part, locate: (access: Access, ...space: Axes[]) => string): void {
  const { extents, inner, factors, reducer, lanes } = part;
  const { dtype } = factors[0];
  const join = w.library.operation(reducer, dtype, [dtype, dtype]);
  w.line(`word product=${wordOf(identityOf(reducer, dtype), dtype)};if(isLive){`);
  w.line(`#pragma unroll ${costOf(nodesOf(factors)) > 0 ? 1 : 8}`);
  w.line(`for(unsigned term=lane;term<${sizeOf(inner)};term+=${lanes}){`);
  const [a, b] = w.evaluate(factors, (access) => locate(access, ['point', extents], ['term', inner]));
  w.line(`product=${b ? `W(__fmaf_rn(F(${a}),F(${b}),F(product)))` : `${join}(product,${a})`};}}`);
  if (lanes === WARP) {
    w.line(`for(int far=${WARP / 2};far>0;far/=2)product=${join}(product,__shfl_xor_sync(~0u,product,far));`);
  } else if (lanes === QUARTERS) {
    w.line(`const word quarter=product;product=${join}(0u,quarter);`);
    w.line(`for(int far=1;far<${QUARTERS};far++)product=${join}(product,__shfl_xor_sync(~0u,quarter,far));`);
  }
}

/** A whole loop as one task, if its rows are independent and small enough. */
export function rowLoopTask({ library, hardware }: Setting, loop: Loop): Task | undefined {
  const divided = divide(loop, hardware.multiprocessors);
  if (!divided) return undefined;
  const { rows, perBlock, parts, own } = divided;
  const w = new TaskWriter(library);
  const row: Axes = ['row', [rows]];
  const starts = new Map<Home, number>();
  let words = 0;
  for (const { home, size } of own) {
    starts.set(home, words);
    words += (perBlock * size) / rows;
  }
  const locate = (access: Access, ...space: Axes[]): string => {
    const { buffer, offset, strides } = access;
    if (buffer.home.kind === 'constant') return w.element(access, row, ...space);
    if (!isPrivate(buffer)) return w.element(inTime(loop, access), ['time', [loop.length]], row, ...space);
    let axis = 1;
    const terms = space.flatMap((axes) => termsOf(axes, strides.slice(axis, (axis += axes[1].length))));
    return `((word*)shared)[${[starts.get(buffer.home)! + offset, `int(local)*${buffer.size / rows}`, ...terms].join('+')}]`;
  };
  const eachPoint = (points: number, lanes: number, body: () => void): void => {
    w.line('#pragma unroll 1', `for(unsigned first=0;first<${perBlock * points * lanes};first+=${THREADS}){`);
    w.line(`const unsigned i=first+threadIdx.x,lane=i%${lanes},point=i/${lanes}%${points},local=i/${lanes * points};`);
    w.line(`const unsigned row=block*${perBlock}+local;const bool isLive=local<${perBlock}&&row<${rows};`);
    body();
    w.line('}');
  };
  const moveCarries = (statement: (near: string, far: string) => string): void => {
    for (const buffer of own) {
      if (buffer.home.kind !== 'variable') continue;
      const size = buffer.size / rows;
      const layout = dense([rows, size]);
      const far = w.element({ ...layout, buffer: loop.carries[buffer.home.index].buffer }, row, ['point', [size]]);
      eachPoint(size, 1, () =>
        w.line(`if(isLive)${statement(locate({ ...layout, buffer }, ['point', [size]]), far)};`),
      );
    }
  };

  moveCarries((near, far) => `${near}=${far}`);
  w.line('__syncthreads();', '#pragma unroll 1', `for(unsigned time=0;time<${loop.length};time++){`);
  const [read, written] = [new Set<Home>(), new Set<Home>()];
  for (const part of parts) {
    const reads = loadsIn(part).map(({ buffer }) => buffer.home);
    const writes = part.stores.map(({ access }) => access.buffer.home);
    if (reads.some((home) => written.has(home)) || writes.some((home) => read.has(home))) {
      w.line('__syncthreads();');
      read.clear();
      written.clear();
    }
    reads.forEach((home) => read.add(home));
    writes.forEach((home) => written.add(home));
    eachPoint(sizeOf(part.extents), part.lanes, () => {
      if (part.factors.length > 0) writeSum(w, part, locate);
      w.line('if(isLive&&lane==0){');
      w.storeAll(part.stores, (access) => locate(access, ['point', part.extents]));
      w.line('}');
    });
  }
  w.line('__syncthreads();}');
  moveCarries((near, far) => `${far}=${near}`);
  const reads = [...loop.carries, ...loop.inputs].map(({ buffer }) => buffer);
  return w.finish(writesOf(loop), reads, Math.ceil(rows / perBlock), words);
}
