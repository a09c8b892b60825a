import { cpSync, existsSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { testOnPosix } from '../../../testing/platforms.js';
import { startRl, until } from './testing/processes.js';
import { sandbox } from './testing/sandbox.js';

const { folder, rl, json } = sandbox();
const start = (command) => startRl(folder, command.split(' '));

/** Each costs a start of the command. `.ci/run --all` asks for 20. */
const KILLS = Number(process.env.RL_KILLS ?? 2);

const filesOf = (run) =>
  existsSync(join(folder, run, 'checkpoints')) ? readdirSync(join(folder, run, 'checkpoints')) : [];
const savedSteps = (run) =>
  Math.max(0, ...filesOf(run).map((name) => Number(/^step-(\d+)\.checkpoint$/.exec(name)?.[1] ?? 0)));
const isWriting = (run) => filesOf(run).some((name) => name.endsWith('.tmp'));
const COMMON = '--runtime wasm --set hidden=[8] --set batchSize=8 --set episodes=2';

/** Stops a process again and again, until it is found in the middle of a checkpoint. */
async function holdInWrite(pid, run) {
  for (;;) {
    process.kill(pid, 'SIGSTOP');
    await sleep(10);
    if (isWriting(run)) return;
    process.kill(pid, 'SIGCONT');
    await sleep(1);
  }
}

describe.each([
  ['ppo', `ppo CartPole-v1 --steps 24000 --set envs=2 --set stepsPerEnv=4 --set epochs=1 ${COMMON}`],
  ['sac', `sac Pendulum-v1 --steps 3000 --set prioritized={} --set warmupSteps=20 --set bufferSize=100 ${COMMON}`],
])('%s', (name, settings) => {
  testOnPosix(
    `ends with the weights of an unbroken run after SIGINT, SIGTERM and ${KILLS} times SIGKILL`,
    async () => {
      const { weightsSha256, steps, updates, returnMean } = json(`train ${settings} --out ${name}-whole`);
      for (const [signal, command] of [
        ['SIGINT', `train ${settings} --out ${name} --checkpoint-seconds 0`],
        ['SIGTERM', `train --resume ${name}`],
      ]) {
        const [before, child] = [savedSteps(name), start(command)];
        await until(() => savedSteps(name) > before + 30);
        const { status, stderr } = await child.kill(signal);
        expect(status).toBe(1);
        expect(stderr).toContain(
          `Stopped by ${signal}; step ${savedSteps(name).toLocaleString('en-US')} is saved. Go on with: rl train --resume ${name}`,
        );
      }

      const rng = new Rng(0);
      for (let kill = 0; kill < KILLS; kill++) {
        const [before, child] = [savedSteps(name), start(`train --resume ${name}`)];
        await until(() => savedSteps(name) > before);
        await sleep(rng.uniform(0, 20));
        if (kill % 2 === 0) await holdInWrite(child.pid, name);
        expect((await child.kill('SIGKILL')).signal).toBe('SIGKILL');
      }

      const damaged = `step-${savedSteps(name)}.checkpoint`;
      truncateSync(join(folder, name, 'checkpoints', damaged), 1000);
      cpSync(join(folder, name), join(folder, 'moved', name), { recursive: true });
      const last = rl(`train --resume moved/${name} --checkpoint-seconds 30 --json`);
      expect(last.stderr).toContain(`${damaged} is damaged`);
      expect(JSON.parse(last.stdout)).toMatchObject({ weightsSha256, steps, updates, returnMean });
      if (name === 'ppo') expect(json('train --resume moved/ppo')).toEqual(JSON.parse(last.stdout));
      const [broken, whole] = [join('moved', name), `${name}-whole`].map((run) =>
        readdirSync(join(folder, run)).map((file) => file.replace(/tfevents.*/, '')),
      );
      expect(broken.sort()).toEqual(whole.sort());
      expect(filesOf(join('moved', name))).toEqual([`step-${steps}.checkpoint`]);
    },
    600_000,
  );
});

testOnPosix('a folder has one writer, and shows its best policy meanwhile', async () => {
  const child = start(`train ppo CartPole-v1 --steps 1e9 --out busy --checkpoint-seconds 0.1 ${COMMON}`);
  await until(() => existsSync(join(folder, 'busy/best.safetensors')));
  process.kill(child.pid, 'SIGSTOP');
  expect(rl('train --resume busy')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/busy is in use by process \d+/),
  });
  expect(rl('train --resume busy --seed 5').stderr).toContain('cannot take --seed');
  expect(rl('eval busy').stderr).toContain(
    'has not finished, so it has no final policy. Go on with: rl train --resume busy\nFor its best policy so far, use --best',
  );
  expect(json('eval busy --best --episodes 1 --runtime wasm').returnMean).toBeGreaterThan(5);
  await child.kill('SIGKILL');
});
