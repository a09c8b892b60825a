import { isMarkOp, isViewOp, type NodeId } from '@rl/compiler/internal';
import type { Frame, Handle } from './frame.js';
import type { Recorder } from './recorder.js';

/** For each op that only moves elements and is no view, whether the operand at some place is one that it moves. */
const MOVES: Record<string, (place: number) => boolean> = {
  concat: () => true,
  gather: (place) => place === 0,
  select: (place) => place > 0,
};

/**
 * Records one of the two remainders of a float32 value in the current frame: those of the float64 arrays that its
 * elements came from, moved as they were. Whatever was computed has none.
 */
export function traceRemainder(recorder: Recorder, handle: Handle, part: 0 | 1): NodeId {
  const found = new Map<Frame, Map<NodeId, NodeId | undefined>>();

  /** Undefined stands for zeros. */
  const remainderIn = (frame: Frame, id: NodeId): NodeId | undefined => {
    const own = found.get(frame) ?? found.set(frame, new Map()).get(frame)!;
    if (!own.has(id)) own.set(id, derive(frame, id));
    return own.get(id);
  };

  const ofBodyInput = (frame: Frame, id: NodeId): NodeId | undefined => {
    const sequence = frame.sequences.find(({ slice }) => slice === id);
    const source = sequence?.outer ?? [...frame.captures].find(([, input]) => input === id)![0];
    const node = remainderIn(frame.parent!, source);
    if (node === undefined) return undefined;
    if (!sequence) return frame.resolve({ frame: frame.parent!, node });
    return frame.sequences.find(({ outer }) => outer === node)?.slice ?? frame.stepThrough(node);
  };

  const derive = (frame: Frame, id: NodeId): NodeId | undefined => {
    const { builder } = frame;
    const node = builder.nodes[id];
    if (frame.remainders.has(id)) return frame.remainders.get(id)![part];
    if (isMarkOp(node.op)) return remainderIn(frame, node.inputs[0]);
    if (node.op === 'input') {
      return frame.parent ? ofBodyInput(frame, id) : builder.node({ op: 'remainder', part }, [id], node);
    }
    const lost = frame.parent ? undefined : recorder.rounded.get(id);
    if (lost?.refusal) throw lost.refusal;
    if (lost) return builder.constant({ shape: node.shape, dtype: 'float32', data: lost.values[part] });

    const isMoved = (place: number): boolean => isViewOp(node.op) || (MOVES[node.op]?.(place) ?? false);
    const remainders = node.inputs.map((input, place) => (isMoved(place) ? remainderIn(frame, input) : undefined));
    if (remainders.every((remainder) => remainder === undefined)) return undefined;
    const operands = node.inputs.map((input, place) =>
      isMoved(place) ? (remainders[place] ?? builder.fill(0, builder.nodes[input].shape, 'float32')) : input,
    );
    return builder.node(node, operands, node);
  };

  const node = remainderIn(handle.frame, handle.node);
  return node === undefined ? recorder.builder.fill(0, [], 'float32') : recorder.frame.resolve({ ...handle, node });
}
