import { once } from 'node:events';
import { existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from '@jest/globals';
import { openDataset } from '@rl/datasets';
import { accessibilityFaults, inChromium, layoutFaults, PHONE } from '../../../../testing/browser.js';
import { copyFixture } from '../testing/formats/fixtures.mjs';
import { startRl } from '../testing/processes.js';
import { sandbox } from '../testing/sandbox.js';

const { folder, write, rl, json } = sandbox();

const ID = `</title></script><script>globalThis.wasRun = true</script>"'`;
const KEY = `<img src=x onerror="globalThis.wasRun = true">'`;

// The run that the file `slow` names crawls, so that it outlasts whatever a test does, and the file `broken` makes it
// fail. Neither holds for the page's own process.
write(
  'walk.mjs',
  `import { existsSync, readFileSync } from 'node:fs';
  import { bounded, categorical, composite, defineEnv } from '@rl/envs';
  const KEY = ${JSON.stringify(KEY)};
  export default defineEnv({
    id: ${JSON.stringify(ID)},
    observation: composite({ [KEY]: bounded({ shape: [1], low: 0, high: 9 }) }),
    action: categorical(2),
    maxSteps: 12,
    reset: (rng) => ({ x: rng.integer(4) }),
    observe: ({ x }) => ({ [KEY]: [x] }),
    step(state, action) {
      if (!process.send && existsSync('slow') && existsSync(readFileSync('slow') + '/log.jsonl'))
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      if (!process.send && existsSync('broken')) throw new Error('The floor gave way');
      state.x = Math.max(0, state.x + 2 * action - 1);
      return { reward: -1, terminated: state.x === 9 };
    },
  });`,
);
afterEach(() => ['slow', 'broken'].forEach((name) => rmSync(join(folder, name), { force: true })));

write(
  'crosses.mjs',
  `import { builtInEnv, defineGame } from '@rl/envs';
  export default defineGame({ ...builtInEnv('TicTacToe-v0').rules, drawing: undefined });`,
);
const SMALL = '--runtime wasm --threads 1 --set episodes=2 --set hidden=[4]';
const ROUNDS = '--set envs=2 --set stepsPerEnv=8 --set batchSize=16 --set epochs=1';
const WALK = `train ppo ./walk.mjs --steps 8000 ${SMALL} ${ROUNDS}`;

async function serve(command) {
  const process = startRl(folder, `${command} --port 0`.split(' '));
  await process.said('Watch it at http');
  const [url] = /http:\S+/.exec(process.output.stderr);
  async function call(path, request = {}) {
    const headers = { origin: new URL(url).origin };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(request) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return { ...process, url, call };
}

describe('exits 2 with the fix', () => {
  copyFixture('command-ppo', '0.1.0', join(folder, 'foreign'));

  test.each([
    ['watch nowhere', 'nowhere holds no run: it has no run.json. Give a folder that rl train saved.'],
    ['watch foreign/run', 'run: rl watch foreign/run --trust'],
    ['train ppo CartPole-v1 --port 0', '--port has no effect without --watch.'],
    ['watch foreign/run --port 70000', 'Give a whole number up to 65535'],
  ])('for rl %s', (command, message) => {
    expect(rl(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  test('for a port in use, before any training', async () => {
    const other = createServer().listen(0, '127.0.0.1');
    await once(other, 'listening');
    const { port } = other.address();
    const outcomes = [`${WALK} --out never --watch`, 'watch foreign/run --trust'].map((words) =>
      rl(`${words} --port ${port}`),
    );
    other.close();
    const stderr = `error: Port ${port} is in use. Give another with --port, or --port 0 for any free one.\n`;
    expect(outcomes).toMatchObject([
      { status: 2, stderr },
      { status: 2, stderr },
    ]);
    expect(existsSync(join(folder, 'never'))).toBe(false);
  });
});

test('a run of release 0.1.0 is shown, taken over and imitated, and no file outside its folder is read', async () => {
  copyFixture('command-ppo', '0.1.0', join(folder, 'old'));
  const { call, kill } = await serve('watch old/run --trust');
  const { state } = await call('run');
  expect(state).toMatchObject({ phase: 'stopped', advice: [{ command: 'rl train --resume old/run' }] });
  expect(state.rows[0].steps).toBe(8);

  const { best, worst, episodes, playedBy } = await call('extremes');
  expect(playedBy).toMatch(/^the best policy so far/);
  expect(episodes).toBeGreaterThanOrEqual(2);
  expect(best.replay.return).toBeGreaterThan(worst.replay.return);

  const view = await call('take-over', { episode: worst.episode, isExtreme: true, step: 3 });
  expect(view.return).toBeCloseTo(worst.replay.steps[3].return, 4);
  await call('act', { game: view.game, options: [0] });
  expect(await call('act', { game: view.game, options: [2] })).toMatchObject({ step: 5, isOver: true });
  await expect(call('act', { game: view.game, options: [2] })).rejects.toThrow('The episode is over.');
  const { saved } = await call('save');
  const dataset = await openDataset(join(folder, saved.path));
  const batches = [];
  for await (const { fields } of dataset) batches.push(fields);
  dataset.close();
  expect(batches).toHaveLength(1);
  expect([...batches[0].action.data]).toEqual([-1, 1]);
  expect(batches[0].observation.data[0]).toBeCloseTo(worst.replay.steps[3].observation[0].values[0], 4);
  expect(saved.command).toBe('rl train bc ./old/slide.mjs --dataset old/run/play-1.npz');
  expect(json(`${saved.command.slice('rl '.length)} --steps 2 ${SMALL}`).updates).toBe(2);

  const log = join(folder, 'old/run/log.jsonl');
  renameSync(log, join(folder, 'outside.jsonl'));
  symlinkSync(join(folder, 'outside.jsonl'), log);
  await expect(call('run')).rejects.toThrow("is no file of the run's own folder");
  expect(await kill('SIGINT')).toMatchObject({ status: 0 });
});

test('a run that fails tells its page why, and keeps what a person was playing', async () => {
  write('slow', 'failed');
  const { call, ended } = await serve(`${WALK} --out failed --watch`);
  const { game } = await call('take-over');
  await call('act', { game, options: [1] });
  // The server has little time to tell of the failure, so it must have nothing else left to do.
  while ((await call('run')).state.randomReturn === undefined) await sleep(50);
  write('broken', '');
  let state;
  while ((state = (await call('run')).state).phase === 'training') await sleep(50);
  expect(state).toMatchObject({ phase: 'failed' });
  expect(state.advice[0].message).toContain('The floor gave way');
  expect(await ended).toMatchObject({ status: 2 });
  expect(existsSync(join(folder, 'failed/play-1.npz'))).toBe(true);
});

inChromium('the page', (open) => {
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

  test('shows a run as it learns, with its names as text, and leaves its weights alone', async () => {
    write('slow', 'watched');
    const run = await serve(`${WALK} --out watched --watch --json`);
    const { page, complaints } = await open(run.url);
    const playedBy = page.getByText(/Played by the policy of step/);
    const first = await playedBy.textContent();
    await playedBy.filter({ hasNotText: first }).waitFor();
    await page.getByRole('img', { name: /Random play is at −/ }).waitFor();

    await page.reload();
    await playedBy.waitFor();
    await press(page, 'Worst');
    await sees(page, /The worst of \d+ episodes/);
    await page.getByRole('slider').press('Home');
    for (const text of [KEY, /^Value/, /^\d+%$/]) await sees(page, text);
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(ID);
    expect(await page.title()).toContain(ID);
    expect(await page.evaluate('globalThis.wasRun')).toBeUndefined();
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: 'dark' });
    await press(page, 'Take over from here');
    await sees(page, 'waits for your first key');
    await page.keyboard.down('ArrowRight');
    await sees(page, /The episode is over, with a return of −[6-9]\./);
    await sees(page, /play-1\.npz holds your [6-9] steps in 1 episode/);
    await page.getByText('Change the keys').click();
    expect([...(await accessibilityFaults(page)), ...(await layoutFaults(page)), ...complaints]).toEqual([]);

    await page.close();
    rmSync(join(folder, 'slow'));
    expect((await run.json()).weightsSha256).toBe(json(`${WALK} --out alone`).weightsSha256);
  });

  test("lets a person play a finished run's bot to the end of a game, on a board that is drawn from the specs", async () => {
    json(`train ppo ./crosses.mjs --steps 32 ${SMALL} ${ROUNDS} --out crosses`);
    const { page, complaints } = await open((await serve('watch crosses')).url, PHONE);
    await sees(page, /Evaluation: \d+ won/);
    await press(page, 'Play');
    await sees(page, 'You move first. Your move.');
    const legal = page.getByRole('group', { name: 'Your move' }).getByRole('button', { disabled: false });
    const status = page.getByRole('status').filter({ hasText: /Your move|You win|You lose|draw/ });
    const colorUnder = (name) =>
      page.getByRole('button', { name, exact: true }).evaluate((button) => {
        const canvas = button.closest('.stage').querySelector('canvas');
        const [cell, picture] = [button, canvas].map((element) => element.getBoundingClientRect());
        const corners = [cell.left + 5, cell.right - 5].flatMap((x) =>
          [cell.top + 5, cell.bottom - 5].map((y) => [x, y]),
        );
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true });
        copy.drawImage(canvas, 0, 0);
        const at = ([x, y]) => copy.getImageData(x - picture.left, y - picture.top, 1, 1).data.join();
        return [...new Set(corners.map(at))];
      });
    const empty = await colorUnder('3');
    await press(page, '3');
    await sees(page, /The bot plays \d\. Your move\./);
    expect(await colorUnder('3')).toEqual([expect.not.stringMatching(empty[0])]);
    expect(await legal.count()).toBe(7);
    await press(page, 'Undo');
    await status.waitFor();
    expect(await legal.count()).toBe(9);
    while ((await status.textContent()).endsWith('Your move.')) await legal.first().press('Enter');
    expect(await legal.count()).toBe(0);
    expect([...(await accessibilityFaults(page)), ...(await layoutFaults(page)), ...complaints]).toEqual([]);
  });
});
