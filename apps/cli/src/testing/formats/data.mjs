// The state file, programs and datasets.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { collector, randomPolicy } from '@rl/collectors';
import { loadProgram } from '@rl/compiler';
import { minariWriter, openDataset, playRecorder } from '@rl/datasets';
import { builtInEnv } from '@rl/envs';
import {
  compile,
  guardFinite,
  keyedRng,
  preciseDifference,
  scan,
  splitFloat64,
  toTensors,
  traceProgram,
} from '@rl/runtime';
import * as tensor from '@rl/tensor';
import { readStateFile, writeStateFile } from '@rl/tensor/node';
import * as tf from '@tensorflow/tfjs-core';
import { plain, times } from './values.mjs';

const { binary, bounded, categorical, composite, multiCategorical, ndarray, Rng, stacked, unbounded } = tensor;

const SPEC = composite({
  speed: bounded({ shape: [2], low: [-1, 0], high: 3 }),
  count: unbounded({ shape: [], dtype: 'int32' }),
  team: stacked(composite({ move: categorical(3), tools: multiCategorical([2, 4]), fire: binary() }), 2),
});

const STATE = {
  numbers: [0.1, -0, NaN, Infinity, -Infinity, Number.MAX_SAFE_INTEGER],
  others: { text: 'größe "∑"\n', flag: true, nothing: null, empty: {}, $array: 'a key like a marker' },
  'keys/with~signs': [{ scalar: ndarray(1.5) }],
  ...Object.fromEntries(
    ['float32', 'float64', 'int32', 'uint8', 'bool'].map((dtype) => [dtype, ndarray([[1, 0, 1]], { dtype })]),
  ),
  none: tensor.zeros([0, 2]),
};

const state = {
  record(folder) {
    writeStateFile(join(folder, 'state.safetensors'), { state: STATE, spec: tensor.specToState(SPEC) });
    return { held: { read: STATE, decoded: STATE, isSameSpec: true, words: String(SPEC) } };
  },
  open(folder) {
    const path = join(folder, 'state.safetensors');
    const [read, decoded] = [readStateFile(path), tensor.decodeState(readFileSync(path))];
    return {
      held: {
        read: read.state,
        decoded: decoded.state,
        isSameSpec: tensor.sameSpec(tensor.specFromState(read.spec), SPEC),
        // A sweep stores its specs in these words, and compares them when it is resumed.
        words: String(SPEC),
      },
    };
  },
};

const UNARY = [
  'neg',
  'abs',
  'exp',
  'expm1',
  'log',
  'log1p',
  'tanh',
  'sqrt',
  'floor',
  'round',
  'sin',
  'cos',
  'atan',
  'erf',
];
const BINARY = ['add', 'sub', 'mul', 'div', 'pow', 'minimum', 'maximum', 'equal', 'less', 'lessEqual'];
const INPUT = {
  x: ndarray([
    [0.3, 1.2],
    [2.6, 0.9],
  ]),
  at: ndarray([1, 0], { dtype: 'int32' }),
  pixels: ndarray(
    [
      [
        [[1], [200]],
        [[3], [4]],
        [[50], [6]],
      ],
    ],
    { dtype: 'uint8' },
  ),
  keys: ndarray(
    [
      [1, 2],
      [3, 4],
    ],
    { dtype: 'int32' },
  ),
};

/** A function with every op that a program of version 1 can have. */
function everyOp({ x, at, pixels, keys }, w) {
  guardFinite(x, 'x');
  const [high, low, rng] = [tf.greater(x, 1), tf.less(x, w), keyedRng(keys)];
  const step = (carry, row) => ({ carry: tf.add(tf.mul(carry, 0.5), row), output: carry });
  const results = {
    ...Object.fromEntries([...UNARY, 'sum', 'prod', 'min', 'max', 'transpose', 'reverse'].map((op) => [op, tf[op](x)])),
    ...Object.fromEntries([...BINARY, 'matMul'].map((op) => [op, tf[op](x, w)])),
    floorDiv: tf.floorDiv(at, tf.scalar(-2, 'int32')),
    logic: tf.where(tf.logicalOr(tf.logicalAnd(high, low), tf.logicalNot(high)), x, w),
    draws: tf.concat([rng.uniform([2, 1]), rng.normal([2, 1])], 1),
    convolved: tf.conv2d(tf.cast(pixels, 'float32'), tf.reshape(w, [2, 2, 1, 1]), 1, 'valid'),
    gathered: tf.mul(tf.gather(x, at), tf.tensor([2, 3])),
    scattered: tf.unsortedSegmentSum(x, at, 3),
    scanned: scan(step, tf.ones([2]), x, { reverse: true }),
  };
  w.assign(tf.add(w, 0.25));
  return results;
}

/** The second run shows the variable that the first has changed. */
const program = {
  record(folder) {
    const w = tf.variable(
      tf.tensor([
        [0.5, 1.2],
        [3, -0.7],
      ]),
    );
    const fn = (input) => everyOp(input, w);
    writeStateFile(join(folder, 'program.safetensors'), traceProgram(fn, INPUT, { variables: { w } }));
    const run = compile(fn);
    return { continued: times(2, () => plain(run(INPUT))) };
  },
  open(folder) {
    const loaded = loadProgram(readStateFile(join(folder, 'program.safetensors')), { runtime: 'wasm' });
    const continued = times(2, () => plain(loaded.run(INPUT)));
    loaded.close();
    return { continued };
  },
};

const CLOCKS = { clocks: ndarray([1.7e9 + 30.5, 1.7e15 + 12_345_678], { dtype: 'float64' }) };

/** A program with the op that version 2 added. */
const float64Program = {
  record(folder) {
    const start = splitFloat64(ndarray([1.7e9, 1.7e15 + 12_345_677], { dtype: 'float64' }));
    const origin = tf.variable(toTensors(start));
    const fn = ({ clocks }) => ({ elapsed: preciseDifference(clocks, origin) });
    writeStateFile(join(folder, 'program.safetensors'), traceProgram(fn, CLOCKS, { variables: { origin } }));
    return { continued: plain(compile(fn)(CLOCKS)) };
  },
  open(folder) {
    const loaded = loadProgram(readStateFile(join(folder, 'program.safetensors')), { runtime: 'wasm' });
    const continued = plain(loaded.run(CLOCKS));
    loaded.close();
    return { continued };
  },
};

function rowsOf({ fields: { observation, action, next, isFirst } }) {
  const { reward, terminated, truncated } = next;
  return plain({
    observation,
    action,
    isFirst,
    next: { observation: next.observation, reward, terminated, truncated },
  });
}

async function heldIn(path) {
  const opened = await openDataset(path);
  const { envId, episodes, observation, action } = opened;
  const batches = [];
  for await (const batch of opened) batches.push(batch);
  opened.close();
  const specs = [observation, action].map(tensor.specToState);
  return { held: { envId, episodes, specs, rows: rowsOf(tensor.TensorDict.concatenate(batches)) } };
}

const dataset = {
  async record(folder) {
    const env = builtInEnv('Pendulum-v1', { maxSteps: 3 });
    const { observation, action, id: envId } = env;
    const batch = collector({ env, policy: randomPolicy(action), stepsPerEnv: 6, rng: new Rng(1) }).collect();
    const writer = await minariWriter({ path: join(folder, 'swings-v0'), observation, action, envId });
    writer.write(batch);
    writer.close();
    return {
      held: {
        envId,
        episodes: 2,
        specs: [observation, action].map(tensor.specToState),
        rows: rowsOf(batch.reshape([-1])),
      },
    };
  },
  open: (folder) => heldIn(join(folder, 'swings-v0')),
};

const recording = {
  async record(folder) {
    const env = builtInEnv('CartPole-v1', { maxSteps: 3 });
    const game = env.create(new Rng(1));
    const recorder = playRecorder(env);
    recorder.begin(game.reset());
    for (const action of [1, 0, 1]) recorder.step(action, game.step(action));
    writeFileSync(join(folder, 'play.npz'), recorder.toNpz());
    return recording.open(folder);
  },
  open: (folder) => heldIn(join(folder, 'play.npz')),
};

export const DATA_CASES = { state, program, 'program-float64': float64Program, dataset, recording };
