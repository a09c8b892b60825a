import { expect, test } from '@jest/globals';
// Workers load the build, so these tests do too.
import { collector, freeRunningCollector, inStepCollector, randomPolicy } from '@rl/collectors';
import { againstPool, InStep, PolicyPool } from '@rl/collectors/internal';
import { GraphBuilder } from '@rl/compiler/internal';
import { transport } from '@rl/envs/internal';
import { ndarray, Rng } from '@rl/tensor';
import shouting from '../testing/shouting.mjs';

/** Copy number n calls 10 n on its first turn of a game, and one more on each later turn. */
function copy(number) {
  const b = new GraphBuilder();
  const column = { shape: [1, 1], dtype: 'float32' };
  const flag = { shape: [1, 1], dtype: 'bool' };
  const isFirst = b.node({ op: 'input', index: 0 }, [], flag);
  const last = b.node({ op: 'input', index: 1 }, [], column);
  const first = b.node({ op: 'variable', index: 0 }, [], column);
  const call = b.select(isFirst, first, b.apply('add', last, b.fill(1, [1, 1], 'float32')));
  const outputs = [b.reshape(b.cast(call, 'int32'), [1]), call];
  const program = {
    format: 'rl.program',
    version: 1,
    inputs: [['isFirst'], ['recurrentState']],
    outputs: [['action'], ['recurrentState']],
    weights: [{ name: 'first', value: ndarray([[10 * number]]) }],
    graph: { inputs: [flag, column], variables: [column], nodes: b.nodes, outputs, updates: [], guards: [] },
  };
  return { number, program };
}

function setUp(poolSize, game = shouting()) {
  const pool = new PolicyPool({ poolSize, randomGames: 0, randomMoves: 0, runtime: 'wasm' }, game.action);
  return { pool, options: { env: againstPool(game, pool), envs: 2, stepsPerEnv: 60, rng: new Rng(0) } };
}

/** The numbers of the copies that ended the games of a batch. */
function copiesMet({ fields: { next } }) {
  const calls = [...next.observation.view.data].filter((_, step) => next.done.data[step]);
  return [...new Set(calls.map((call) => Math.floor(call / 10)))].sort();
}

test('a worker starts with the pool, is sent each later copy once, and none that has left the pool', async () => {
  const sent = [[], []];
  const start = (count, listener) => {
    const workers = transport.start(count, listener);
    const send = (worker, [method, argument]) => {
      if (method === 'addCopies') sent[worker].push(...argument.map(({ number }) => number));
      workers.send(worker, [method, argument]);
    };
    return { ...workers, send };
  };
  const { pool, options } = setUp(2);
  pool.put([copy(0)]);
  await using source = new InStep({ ...options, workers: 2 }, { ...transport, start });
  expect(copiesMet(await source.nextBatch())).toEqual([0]);
  pool.put([copy(1)]);
  expect(copiesMet(await source.nextBatch())).toEqual([0, 1]);
  pool.put([2, 3, 4].map(copy));
  await source.nextBatch();
  expect(copiesMet(await source.nextBatch())).toEqual([3, 4]);
  for (const numbers of sent) expect(numbers.sort()).toEqual([1, 3, 4]);
});

test('free-running workers meet a new copy once the batches that were ordered before it are out', async () => {
  const { pool, options } = setUp(1);
  pool.put([copy(0)]);
  await using source = freeRunningCollector({ ...options, workers: 1, batchesAhead: 2 });
  await source.nextBatch();
  pool.put([copy(1)]);
  const met = [];
  for (let batch = 0; batch < 4; batch++) met.push(copiesMet(await source.nextBatch()));
  expect([met[0], met[1], met[3]]).toEqual([[0], [0], [1]]);
});

test('with four players, each other seat has a copy of its own for a whole game, and a memory of its own', () => {
  const { pool, options } = setUp(2, shouting({ players: 4 }));
  pool.put([0, 1].map(copy));
  using source = collector({ ...options, stepsPerEnv: 120, policy: randomPolicy(options.env.action) });
  const { next } = source.collect().fields;
  const lastCalls = [...next.done.data].flatMap((done, step) =>
    done ? next.observation.view.data.slice(3 * step, 3 * step + 3).join() : [],
  );
  pool.close();
  const thirdCalls = [2, 12];
  const tables = thirdCalls.flatMap((a) => thirdCalls.flatMap((b) => thirdCalls.map((c) => `${a},${b},${c}`)));
  expect(new Set(lastCalls)).toEqual(new Set(tables));
});

test('a source that gives no game is refused', async () => {
  const { options } = setUp(1, { ...shouting(), source: { ...shouting().source, export: 'againstRandom' } });
  await using source = inStepCollector({ ...options, workers: 1 });
  await expect(source.nextBatch()).rejects.toThrow('gives an environment that is no game');
});
