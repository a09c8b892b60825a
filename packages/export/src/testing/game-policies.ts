import * as tf from '@tensorflow/tfjs-core';
import { toTensors, traceProgram } from '@rl/runtime';
import { binary, bounded, categorical, composite, Rng, unbounded, zeros } from '@rl/tensor';

/**
 * Three in a row or a column on a 4×4 board. With dice, one move in four gives another turn. It refers to nothing
 * outside itself, so that its source can be given to another process.
 */
export const lineRules = (players: number, hasDice: boolean) => ({
  players,
  moves: 16,
  reset: () => ({ cells: Array(16).fill(-1) }),
  observe({ cells }, player, out) {
    cells.forEach((owner, i) => (out.board[i] = owner < 0 ? 0 : 1 + ((owner - player + players) % players)));
    return out;
  },
  isLegal: ({ cells }, move) => cells[move] < 0,
  step({ cells }, move, player, rng) {
    cells[move] = player;
    const isLine = (first, step) => [0, 1, 2].every((i) => cells[first + i * step] === player);
    if ([0, 1].some((i) => isLine(move - (move % 4) + i, 1) || isLine((move % 4) + 4 * i, 4))) return 'win';
    if (!cells.includes(-1)) return 'draw';
    return hasDice && rng.integer(4) === 0 ? 'again' : 'next';
  },
});

export const VIEW = composite({ board: bounded({ shape: [4, 4], low: 0, high: 3, dtype: 'int32' }) });
const SPECS = { observation: composite({ view: VIEW, actionMask: binary({ shape: [16] }) }), action: categorical(16) };

/** Convolutions and dense layers with random weights, of widths that do not divide by 8. */
function network(outputs: number) {
  const rng = new Rng(0);
  const weight = (...shape) => tf.variable(tf.mul(toTensors(unbounded({ shape }).sample(rng)), 0.2));
  const weights = [weight(3, 3, 4, 10), weight(3, 3, 10, 5), weight(2, 1, 5, 3), weight(12, 20), weight(20, outputs)];
  return ({ view }) => {
    const first = tf.relu(tf.conv2d(tf.cast(tf.oneHot(view.board, 4), 'float32'), weights[0], 1, 'same'));
    const second = tf.conv2d(first, weights[1], 1, 'same', 'NHWC', 2);
    const third = tf.reshape(tf.conv2d(second, weights[2], 2, 'valid'), [1, 12]);
    return tf.matMul(tf.relu(tf.matMul(third, weights[3])), weights[4]);
  };
}

const legalOnly = (scores, { actionMask }) => tf.where(actionMask, scores, tf.fill([1, 16], -Infinity));
const EXAMPLE = { observation: SPECS.observation.zeros([1]), isFirst: zeros([1, 1], 'bool') };

/** A policy in the form that training with search leaves. */
export function searchPolicy(players: number) {
  const apply = network(16 + players);
  const act = ({ observation }) => {
    const [scores, values] = tf.split(apply(observation), [16, players], 1);
    const logits = tf.logSoftmax(legalOnly(scores, observation));
    return { action: tf.argMax(logits, 1), logits, values: tf.tanh(values) };
  };
  return { ...SPECS, program: traceProgram(act, EXAMPLE), players, search: { discount: 0.99, unit: 1 } };
}

/** A policy without search, whose moves depend on its `key` and on all that it has seen in the game. */
export function rememberingPolicy() {
  const apply = network(16);
  const act = ({ observation, isFirst, recurrentState, key }) => {
    const memory = tf.add(tf.where(isFirst, tf.zeros([1, 16]), recurrentState), apply(observation));
    const luck = tf.mul(
      tf.cast(tf.equal(tf.mod(tf.slice(key, [0, 0], [1, 1]), 16), tf.range(0, 16, 1, 'int32')), 'float32'),
      9,
    );
    return { action: tf.argMax(legalOnly(tf.add(memory, luck), observation), 1), recurrentState: memory };
  };
  const example = { ...EXAMPLE, recurrentState: zeros([1, 16]), key: zeros([1, 2], 'int32') };
  return { ...SPECS, program: traceProgram(act, example), players: 2 };
}
