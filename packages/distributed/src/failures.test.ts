import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { ndarray } from '@rl/tensor';
import { describeWithServer } from '../../../testing/redis.js';
import { serveRuns } from './index.js';
import { clientOn, eventually, learnerOn, lineWith, repeatsIn, take, workerOn } from './testing/cluster.js';
import { marked } from './testing/sources.mjs';

const folder = mkdtempSync(join(tmpdir(), 'rl-distributed-'));
afterAll(() => rmSync(folder, { recursive: true }));

for (const kind of ['redis', 'valkey'] as const) {
  describeWithServer(kind, 'a restart of the server', (startServer) => {
    test.each([
      ['nothing', false],
      ['batches that have been taken in since', true],
    ])('after which it holds %s', async (_, saves) => {
      const server = await startServer({ password: 'hunter2' });
      const [batches, worker] = [learnerOn(server.url, { queueLength: 4 }), workerOn(server.url)];
      const { redis, runKeys } = await clientOn(server.url);
      const rows = await take(batches, 5);
      await eventually(async () => (await redis.xlen((await runKeys()).batches)) === 4);
      if (saves) await redis.save();
      batches.setWeights({ w: ndarray(7) });
      rows.push(...(await take(batches, 10)));

      await server.kill();
      const later = take(batches, 20);
      await Promise.all([lineWith(batches.lines, 'Waiting up to 300 s'), lineWith(worker.lines, 'Waiting for')]);
      await server.start();
      rows.push(...(await later));
      expect(repeatsIn(rows)).toBe(0);
      const times = rows.map(({ time, count }) => [time, count % 4]);
      expect(times).toEqual(rows.map(({ count }, i) => [count % 6, i % 4]));
      expect(batches.steps).toBe(35 * 8);
      expect(rows.at(-1)).toMatchObject({ version: 1, action: 7 });
      if (saves) expect(batches.traffic.repeated).toBeGreaterThanOrEqual(4);
      await Promise.all([batches.lines, worker.lines].map((lines) => lineWith(lines, 'is back')));
      expect([...batches.lines, ...worker.lines].join()).not.toContain('hunter2');
    });
  });
}

describeWithServer('redis', 'failures', (startServer) => {
  test('cut connections lose no batch, and the environments go on', async () => {
    const { url } = await startServer();
    const [batches, { redis }] = [learnerOn(url, { envs: 1, queueLength: 2 }), await clientOn(url)];
    workerOn(url);
    const rows = [];
    for (let cut = 1; cut <= 4; cut++) {
      rows.push(...(await take(batches, 3 * cut)));
      await redis.client('KILL', 'TYPE', 'normal');
    }
    rows.push(...(await take(batches, 5)));
    expect(rows.map(({ stream, count }) => [stream, count])).toEqual(rows.map((_, i) => [0, i]));
  });

  test('a run whose keys vanish opens again, and tokens that were lost are made up for', async () => {
    const { url } = await startServer();
    const [batches, { redis, runKeys }] = [learnerOn(url, { queueLength: 2 }), await clientOn(url)];
    const first = take(batches, 1);
    const keys = await runKeys();
    await redis.del(keys.room);
    workerOn(url);
    const rows = await first;
    await redis.flushall();
    rows.push(...(await take(batches, 8)));
    expect(repeatsIn(rows)).toBe(0);
    for (const key of await redis.keys('*')) expect([key, await redis.pttl(key)]).not.toEqual([key, -1]);
  });

  test('a learner gives up on a server that stays away', async () => {
    const server = await startServer();
    const batches = learnerOn(server.url, { serverTimeout: 0.5 });
    const failure = expect(batches.nextBatch()).rejects.toThrow(
      `Gave up on ${server.url} after 0.5 s (serverTimeout): the connection is lost.`,
    );
    const { redis, runKeys } = await clientOn(server.url);
    await runKeys();
    await eventually(async () => (await redis.info('clients')).includes('blocked_clients:1'));
    await server.kill();
    await failure;
  });

  test('both sides say so when the password has changed during a run', async () => {
    const { url } = await startServer({ password: 'hunter2' });
    const [batches, worker, { redis }] = [learnerOn(url, { serverTimeout: 5 }), workerOn(url), await clientOn(url)];
    await take(batches, 1);
    await redis.config('SET', 'requirepass', 'another');
    await redis.client('KILL', 'TYPE', 'normal');
    await expect(take(batches, 20)).rejects.toThrow(/Gave up on .*WRONGPASS/);
    await lineWith(worker.lines, 'WRONGPASS');
    expect([...batches.lines, ...worker.lines].join()).not.toContain('hunter2');
  });

  test('a server that forbids the keys fails the start of both sides', async () => {
    const { url } = await startServer({ settings: ['--user', 'default', 'on', 'nopass', '~other:*', '+@all'] });
    await expect(learnerOn(url).nextBatch()).rejects.toThrow(/Cannot start the run on .*NOPERM/);
    await expect(serveRuns({ url, envs: {} })).rejects.toThrow(/Cannot serve .*NOPERM/);
  });

  test.each([
    ['throws', false, /lost an actor, and starts another in 1 s. Its thread failed: .*trapped/],
    ['hangs', true, /lost an actor, and starts another in 1 s. Its thread hung: it finished no step in 2 s/],
  ])('an actor whose environment %s is started afresh, and the learner is told', async (name, hangs, note) => {
    const [{ url }, trap] = [await startServer(), join(folder, name)];
    const batches = learnerOn(url, { queueLength: 1, ...(hangs && { workerTimeout: 2 }) });
    workerOn(url, { envs: { marked: marked({ trap, hangs }) } });
    await take(batches, 1);
    writeFileSync(trap, '');
    expect((await take(batches, 4)).at(-1).stream).toBe(3);
    expect(await lineWith(batches.lines, 'lost an actor')).toMatch(note);
  });

  test("a worker closes a run's environments once the run has ended", async () => {
    const { url } = await startServer();
    const [batches, worker, { redis }] = [learnerOn(url), workerOn(url), await clientOn(url)];
    await take(batches, 1);
    await batches.close();
    await lineWith(worker.lines, 'has ended');
    await eventually(async () => /connected_clients:2\s/.test(await redis.info('clients')));
    expect(await redis.keys('*')).toEqual([]);
  });
});
