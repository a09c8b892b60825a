import { expect, test } from '@jest/globals';
import { startTeam } from './team.js';

const WORKER = new URL('../../dist/node/shard-worker.js', import.meta.url);
const nothing = () => {};

/** A helper that does `fault` when it is first called. */
const faulty = (fault) =>
  new URL(
    `data:text/javascript,${encodeURIComponent(`
      import { workerData } from 'node:worker_threads';
      const { cells } = workerData;
      Atomics.wait(cells, 0, 0);
      ${fault}`)}`,
  );

test.each([
  ['throws', "throw new Error('boom');", 'The thread of shard 2 of 2 failed: boom.', undefined],
  ['exits', 'process.exit(3);', 'failed: it exited with code 3.', undefined],
  ['hangs', 'Atomics.wait(cells, 1, cells[1]);', 'hung: it gave no answer in 0.2 s.', 200],
])('a thread that %s fails the call, and every later one', (_, fault, message, patience) => {
  const team = startTeam(2, faulty(fault), patience);
  for (let call = 0; call < 2; call++) expect(() => team.run(0, 0, nothing)).toThrow(message);
  team.close();
});

test('a thread that cannot start, or cannot compile, says why', () => {
  expect(() => startTeam(3, new URL('missing.js', WORKER)).run(0, 0, nothing)).toThrow(/failed: .*missing\.js/);
  const assignment = { runtime: 'wasm', stages: [{ graph: {}, variables: [] }], memory: new SharedArrayBuffer(4) };
  expect(() => startTeam(2, WORKER).load([assignment], nothing)).toThrow('failed: The program is damaged');
});

test('a closed team refuses work, and may be closed again', () => {
  const team = startTeam(2, WORKER);
  team.close();
  team.close();
  expect(() => team.run(0, 0, nothing)).toThrow('have been stopped');
});
