import { sizeOf } from '@rl/tensor/internal';
import { identityOf } from '../../graph/graph.js';
import { costOf } from '../../loops/elementwise.js';
import { loadsOf, nodesOf, type Access, type Buffer, type ReduceKernel } from '../../schedule/kernel.js';
import { dense } from '../../schedule/layout.js';
import { wordOf, type Library } from './library.js';
import { TaskWriter, THREADS, type Axes, type Task } from './task.js';

/*
 * The order of a reduction depends only on its number of terms, so a row's result does not depend on its batch. One
 * thread takes a few terms in order. More go to a warp, whose lanes take every 32nd term and then join as a tree. Yet
 * more are cut into pieces, a warp for each, and another reduction joins the pieces.
 */

export const WARP = 32;
const WARPS = THREADS / WARP;
export const TERMS = { thread: 16, warp: 2048, piece: 512 };
/** The loop over an expression of up to this many instructions is unrolled, to keep many loads in flight. */
const SHORT_EXPRESSION = 16;

/** Whether neighbouring results, more than neighbouring terms, read neighbouring elements. */
function runsAcross({ extents, kept, factors }: ReduceKernel): boolean {
  const contiguous = (axis: number): number =>
    loadsOf(factors).filter(({ strides }) => Math.abs(strides[axis]) === 1).length;
  const lastKept = extents.findLastIndex((extent, axis) => axis < kept && extent > 1);
  return contiguous(lastKept) > contiguous(extents.length - 1);
}

/** Reduces `piece` terms at a time. `target` has an axis for the pieces, and then the kept axes. */
function pieceTask(w: TaskWriter, kernel: ReduceKernel, piece: number, target: Access): Task {
  const { extents, kept, reducer, factors } = kernel;
  const { dtype } = factors[0];
  const [outer, inner] = [extents.slice(0, kept), extents.slice(kept)];
  const [results, terms] = [sizeOf(outer), sizeOf(inner)];
  const pieces = terms > piece ? Math.ceil(terms / piece) : 1;
  const join = w.library.operation(reducer, dtype, [dtype, dtype]);
  const accumulate = (times: number, term: string, condition: string): void => {
    w.line(`word total=${wordOf(identityOf(reducer, dtype), dtype)};`);
    w.line(`#pragma unroll ${costOf(nodesOf(factors)) <= SHORT_EXPRESSION ? 8 : 1}`);
    w.line(`for(unsigned turn=0;turn<${times};turn++){const unsigned term=${term};if(${condition}){`);
    const [a, b] = w.evaluate(factors, (access) => w.element(access, [`point%${results}`, outer], ['term', inner]));
    w.line(`total=${b ? `W(__fmaf_rn(F(${a}),F(${b}),F(total)))` : `${join}(total,${a})`};}}`);
  };
  const everyResult: Axes = ['point', [pieces, ...outer]];
  const reads = loadsOf(factors).map(({ buffer }) => buffer);

  if (terms <= TERMS.thread) {
    const blocks = w.eachPoint(results);
    accumulate(terms, 'turn', 'true');
    w.line(`${w.element(target, everyResult)}=total;`);
    return w.finish([target.buffer], reads, blocks);
  }

  // Every thread reaches the barrier and the shuffles, also one that has no result to make.
  const points = pieces * results;
  const across = runsAcross(kernel);
  const byWarp = `point=block*${WARPS}+threadIdx.x/${WARP},lane=threadIdx.x%${WARP}`;
  w.line(`unsigned ${across ? `point=block*${WARPS}+threadIdx.x%${WARPS},lane=threadIdx.x/${WARPS}` : byWarp};`);
  const whole = terms === pieces * piece && piece % WARP === 0;
  const term = `${pieces > 1 ? `point/${results}*${piece}+` : ''}turn*${WARP}+lane`;
  accumulate(Math.ceil(piece / WARP), term, `point<${points}${whole ? '' : `&&term<${terms}`}`);
  // With this pitch neither the stores nor the loads of a warp meet in a bank.
  const pitch = WARP + WARP / WARPS;
  if (across) {
    const slot = `((word*)shared)[point%${WARPS}*${pitch}+lane]`;
    w.line(`${slot}=total;__syncthreads();${byWarp};total=${slot};`);
  }
  w.line(`for(int far=${WARP / 2};far>0;far/=2)total=${join}(total,__shfl_xor_sync(~0u,total,far));`);
  w.line(`if(lane==0&&point<${points})${w.element(target, everyResult)}=total;`);
  return w.finish([target.buffer], reads, Math.ceil(points / WARPS), across ? WARPS * pitch : 0);
}

/** The tasks of a reduction, in order. */
export function reduceTasks(library: Library, kernel: ReduceKernel): Task[] {
  const { extents, kept, factors, target } = kernel;
  const [outer, terms] = [extents.slice(0, kept), sizeOf(extents.slice(kept))];
  const w = new TaskWriter(library);
  if (terms <= TERMS.warp) return [pieceTask(w, kernel, terms, { ...target, strides: [0, ...target.strides] })];

  const pieces = Math.ceil(terms / TERMS.piece);
  const buffer: Buffer = { size: pieces * sizeOf(outer), home: { kind: 'temporary' } };
  const [betweenPieces, ...strides] = dense([pieces, ...outer]).strides;
  const access = { buffer, offset: 0, strides: [...strides, betweenPieces] };
  return [
    pieceTask(w, kernel, TERMS.piece, { buffer, ...dense([pieces, ...outer]) }),
    ...reduceTasks(library, {
      ...kernel,
      extents: [...outer, pieces],
      factors: [{ op: 'load', dtype: factors[0].dtype, access }],
    }),
  ];
}
