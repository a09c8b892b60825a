import { identityOf } from '../graph/graph.js';
import { loadsOf, nodesOf, type ReduceKernel } from '../schedule/kernel.js';
import { applyOp, costOf, literal } from './elementwise.js';
import { constantIndex, shifted, type Index, type Value } from './form.js';
import { cheapestAxis, type KernelWriter, type Span } from './kernel-writer.js';

/** Independent accumulators hide the latency of an addition. An expression that is long hides it by itself. */
const ACCUMULATORS = 4;
const SHORT_EXPRESSION = 8;

export function writeReduce(w: KernelWriter, kernel: ReduceKernel): void {
  const { extents, kept, reducer, factors, target } = kernel;
  const { lanes } = w.machine;
  const { dtype } = factors[0];
  const [outer, inner] = [extents.slice(0, kept), extents.slice(kept)];
  const arithmetic = costOf(nodesOf(factors));
  const start = (): Value => w.accumulator(literal(w, identityOf(reducer, dtype), dtype));
  const join = (a: Value, b: Value): Value => applyOp(w, reducer, dtype, a, b);
  const step = (total: Value, span: Span): Value => {
    const [a, b] = w.evaluate(factors, span);
    return factors.length === 2 ? w.op('fma', a, b, total) : join(total, a);
  };
  /** The spans of the vectors in a block that starts at `point`. */
  const vectorsOf = (point: readonly Index[], axis: number, length: number): Span[] =>
    Array.from({ length: Math.ceil(length / lanes) }, (_, v) => ({
      point: point.map((index, k) => (k === axis ? shifted(index, v * lanes) : index)),
      axis,
      count: Math.min(lanes, length - v * lanes),
    }));
  const storeAt = (span: Span, value: Value): void => {
    w.store(w.lanesOf(target, { ...span, point: [...span.point, ...inner.map(() => constantIndex(0))] }), value);
  };

  if (!kernel.interleaved) {
    // Each lane is one result, and takes its terms in order.
    const axis = cheapestAxis(outer, loadsOf(factors), arithmetic + 1, lanes);
    const contiguous = loadsOf(factors).every(({ strides }) => Math.abs(strides[axis]) <= 1);
    w.sharedNest(
      outer,
      axis,
      lanes * (contiguous && arithmetic <= SHORT_EXPRESSION ? ACCUMULATORS : 1),
      (point, length) => {
        const spans = vectorsOf(point, axis, length);
        const totals = spans.map(start);
        w.nest(inner, -1, 1, (term) => {
          spans.forEach((span, v) =>
            w.assign(totals[v], 'copy', step(totals[v], { ...span, point: [...span.point, ...term] })),
          );
        });
        spans.forEach((span, v) => storeAt(span, totals[v]));
      },
    );
    return;
  }

  const axis = extents.length - 1;
  const ways = Math.min(ACCUMULATORS, Math.ceil(extents[axis] / (4 * lanes)));
  w.sharedNest(outer, -1, 1, (point) => {
    const totals = Array.from({ length: ways }, start);
    w.nest(inner, inner.length - 1, ways * lanes, (term, length) => {
      vectorsOf([...point, ...term], axis, length).forEach((span, v) => {
        const next = step(totals[v], span);
        if (span.count === lanes) return w.assign(totals[v], 'copy', next);
        const live = w.int(...Array.from({ length: lanes }, (_, lane) => (lane < span.count ? -1 : 0)));
        return w.assign(totals[v], 'select', live, next, totals[v]);
      });
    });
    let total = totals.reduce(join);
    for (let distance = lanes / 2; distance >= 1; distance /= 2) {
      total = join(
        total,
        w.shuffle(total, total, (lane) => lane ^ distance),
      );
    }
    storeAt({ point, axis: -1, count: 1 }, total);
  });
}
