import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { claimRunFolder } from '../node.js';
import { lockFolder } from './folder-lock.js';

const root = fs.mkdtempSync(join(tmpdir(), 'rl-locks-'));
const fresh = () => fs.mkdtempSync(join(root, 'case-'));
afterAll(() => fs.rmSync(root, { recursive: true }));

const BUILT = new URL('../../dist/node/folder-lock.js', import.meta.url);

/** A process that tries for the lock when it is told to, and keeps it. */
async function contender(directory) {
  const code = `import { lockFolder } from '${BUILT}';
    process.on('message', () => { try { lockFolder(process.argv[1]); process.send('held'); } catch (e) { process.send(e.message); } });
    process.send('ready');`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', code, directory], {
    stdio: ['ignore', 1, 2, 'ipc'],
  });
  await once(child, 'message');
  return {
    pid: child.pid,
    lock: async () => (child.send('go'), (await once(child, 'message'))[0]),
    kill: () => (child.kill('SIGKILL'), once(child, 'exit')),
  };
}

test('of processes that come together one gets the folder, and its death frees it', async () => {
  const directory = fresh();
  let living = await Promise.all([0, 1, 2, 3].map(() => contender(directory)));
  while (living.length > 0) {
    const answers = await Promise.all(living.map(({ lock }) => lock()));
    const holders = living.filter((_, i) => answers[i] === 'held');
    const refusal = await Promise.resolve(directory).then(lockFolder).catch(String);
    await Promise.all((holders.length === 1 ? holders : living).map(({ kill }) => kill()));
    expect(holders).toHaveLength(1);
    expect(refusal).toContain(`is in use by process ${holders[0].pid}.`);
    living = living.filter((child) => child !== holders[0]);
  }
  lockFolder(directory).release();
  expect(fs.readdirSync(directory)).toEqual([]);
});

/** Gives the one lock in a folder another name. */
function disguise(directory, change) {
  const name = fs.readdirSync(directory).find((entry) => entry.startsWith('lock.'));
  const path = join(directory, change(name.split('.')).join('.'));
  fs.renameSync(join(directory, name), path);
  return path;
}

(process.platform === 'linux' ? test : test.skip)(
  "a later process with the holder's number is not taken for it",
  () => {
    const directory = fresh();
    lockFolder(directory);
    disguise(directory, (parts) => parts.with(3, '1'));
    expect(() => lockFolder(directory).release()).not.toThrow();
  },
);

test("another machine's lock holds while it is touched, and lapses after that", async () => {
  const directory = fresh();
  lockFolder(directory);
  const path = disguise(directory, (parts) => parts.with(1, 'elsewhere'));
  const code = 'setInterval(() => fs.utimesSync(process.argv[1], new Date(), new Date()), 50)';
  const toucher = spawn(process.execPath, ['-e', code, path]);
  const refusal = await Promise.resolve(directory).then(lockFolder).catch(String);
  toucher.kill();
  await once(toucher, 'exit');
  expect(refusal).toContain('of another machine or container');
  const almostOver = new Date(Date.now() - 19_800);
  fs.utimesSync(path, almostOver, almostOver);
  lockFolder(directory).release();
  expect(fs.readdirSync(directory)).toEqual([]);
});

test('a process whose lock was taken over writes and deletes nothing more', () => {
  const stalled = claimRunFolder(fresh());
  const path = disguise(stalled.directory, (parts) => parts.with(1, 'elsewhere'));
  expect(() => stalled.checkpoints.save({ steps: 1 })).toThrow('no longer reserved');
  stalled.close();
  expect(fs.readdirSync(stalled.directory).map((name) => join(stalled.directory, name))).toEqual([
    path,
    join(stalled.directory, 'run.json'),
  ]);
});
