import * as tf from '@tensorflow/tfjs-core';
import { conv2d, defineNetwork, heUniform, layerNorm, mlp, narrow, type Network } from '@rl/nn';
import type { Rng } from '@rl/tensor';
import { bandMembers, centredView, playerPlace, viewSide } from './centred-view.js';
import type { ArrayEncoder } from './reader.js';

/** What a board's layers are chosen from. */
export interface BoardShape {
  readonly height: number;
  readonly width: number;
  /** How many planes hold 0 or 1, and how many after those hold amounts. */
  readonly flags: number;
  readonly amounts: number;
  /** Whether one more plane marks the player. */
  readonly hasPlayer: boolean;
  readonly hasActions: boolean;
}
export const X = (k: string, d: number): number => Number((globalThis as any).process.env[k] ?? d);

export function boardEncoder(shape: BoardShape, rng: Rng): ArrayEncoder {
  const { height, width, hasActions } = shape;
  const hasPlayer = shape.hasPlayer && X('EGO', 1) > 0;
  const depth = shape.flags + shape.amounts;
  const initializer = heUniform();
  const size = X('W', 128);
  const parts: Record<string, Network> = {};
  let inputs = 0;
  const R = X('R', 2),
    C = X('C', 16);
  const same = X('SAME', 0) && !hasPlayer ? 2 : 0;
  const K = X('K', Math.min(height, width) <= 4 ? 2 : 3);
  const C1 = X('C1', hasPlayer ? 0 : 32),
    C2 = X('C2', 0);
  if (hasPlayer) {
    inputs += viewSide(height) * viewSide(width) * depth + height + width;
    if (C) {
      parts.near = conv2d({ inputs: depth + 1, outputs: C, size: 3, initializer, rng });
      inputs += (2 * R - 1) ** 2 * C;
    }
  }
  const pad = hasActions ? 'same' : 0;
  const cut = hasActions ? 0 : K - 1;
  if (C1)
    parts.first = conv2d({
      inputs: depth + same + Number(hasActions),
      outputs: C1,
      size: K,
      padding: pad,
      initializer,
      rng,
    });
  if (C2) parts.second = conv2d({ inputs: C1, outputs: C2, size: X('K2', K), padding: pad, initializer, rng });
  const cut2 = cut + (C2 && !hasActions ? X('K2', K) - 1 : 0);
  if (C1) inputs += hasActions ? C2 || C1 : (height - cut2) * (width - cut2) * (C2 || C1);
  parts.dense = mlp({ inputs, hidden: [], outputs: size, initializer, rng });
  if (X('LN', 0)) parts.norm = layerNorm({ size });
  const planesOf = (x: tf.Tensor) => narrow(tf.reshape(x, [-1, height, width, x.shape.at(-1)!]), 3, 0, depth);
  const maps = (x: tf.Tensor): tf.Tensor => {
    let p = planesOf(x);
    if (hasActions) p = tf.concat([p, tf.ones(p.shape.with(3, 1))], 3);
    if (same) {
      const q = planesOf(x);
      const eq = (axis: number) =>
        tf.pad(
          tf.sum(tf.mul(narrow(q, axis, 1), narrow(q, axis, 0, q.shape[axis]! - 1)), 3, true),
          [0, 1, 2, 3].map((a) => [0, Number(a === axis)] as [number, number]),
        );
      p = tf.concat([p, eq(1), eq(2)], 3);
    }
    const h = tf.relu(parts.first.apply(p));
    return C2 ? tf.relu(parts.second.apply(h)) : h;
  };
  const apply = (x: tf.Tensor): tf.Tensor => {
    const planes = planesOf(x);
    const boards = planes.shape[0];
    const seen: tf.Tensor[] = [];
    if (hasPlayer) {
      const marks = tf.reshape(narrow(x, x.rank - 1, depth), [boards, height, width]);
      const [row, column] = [2, 1].map((axis) => playerPlace(tf.sum(marks, axis)));
      const [rows, columns] = [row, column].map(bandMembers);
      const view = tf.minimum(centredView(planes, rows, columns), 1);
      seen.push(view, row, column);
      if (C) {
        const near = (t: tf.Tensor, axis: number) => narrow(t, axis, (t.shape[axis]! >> 1) - R, 2 * R + 1);
        const inside = tf.mul(
          tf.reshape(near(tf.sum(columns, 2), 1), [boards, -1, 1, 1]),
          tf.reshape(near(tf.sum(rows, 2), 1), [boards, 1, -1, 1]),
        );
        seen.push(tf.relu(parts.near.apply(tf.concat([near(near(view, 1), 2), tf.sub(1, inside)], 3))));
      }
    }
    if (C1) seen.push(hasActions ? tf.mean(maps(x), [1, 2]) : maps(x));
    const h = parts.dense.apply(
      tf.concat(
        seen.map((t) => tf.reshape(t, [boards, -1])),
        1,
      ),
    );
    return tf.reshape(tf.relu(parts.norm?.apply(h) ?? h), [...x.shape.slice(0, -2), size]);
  };
  const places = {
    count: height * width,
    size: C2 || C1,
    apply: (x: tf.Tensor) => tf.reshape(maps(x), x.shape.with(-1, C2 || C1)),
  };
  return { ...defineNetwork({ parts, apply: (x) => apply(x as tf.Tensor) }), size, ...(hasActions && { places }) };
}
