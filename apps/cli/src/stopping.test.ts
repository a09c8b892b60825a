import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { describeOnPosix } from '../../../testing/platforms.js';
import { startRl, until } from './testing/processes.js';
import { sandbox } from './testing/sandbox.js';

const { folder, write, json } = sandbox();

/** Node 22 cannot pause a bare loop once it has optimised that, and the process is then ended without saving. */
const LOOP_BODY = process.versions.node.startsWith('22.') ? 'pause(1)' : '';

/** Its fault, the place of that and the number of steps before it come from the variable FAULT. */
const GAME = `import { writeSync } from 'node:fs';
import { categorical, defineEnv, unbounded } from '@rl/envs';
const [fault, place, after = 0] = (process.env.FAULT ?? '').split(' ');
const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const faults = {
  loop() { for (;;) ${LOOP_BODY}; },
  loopInTimer: () => new Promise(() => setTimeout(faults.loop)),
  loopLater: () => new Promise((resume) => setTimeout(resume)).then(faults.loop),
  never: () => new Promise(() => {}),
  neverBesideTimer: () => new Promise(() => setInterval(() => {}, 1000)),
  throw() { throw new Error('the bridge is out'); },
  throwInTimer: () => new Promise(() => setTimeout(faults.throw)),
  slow: () => void (steps < Number(after) + 12 && pause(500)),
};
let steps = 0;
function reach(here) {
  if (here !== place || steps < Number(after)) return undefined;
  writeSync(2, 'reached\\n');
  return faults[fault]();
}
await reach('import');
export default defineEnv({
  observation: unbounded({ shape: [1] }),
  action: categorical(2),
  maxSteps: 5,
  reset: () => reach('reset') ?? { x: 0 },
  observe: ({ x }) => reach('observe') ?? [x],
  step: (state, action) => reach('step') ?? (steps++, state.x++, { reward: action, terminated: false }),
});`;
write('game.ts', GAME);
const LOOP = `${join(folder, 'game.ts')}:6`;

const SMALL = '--runtime wasm --steps 64 --set envs=2 --set stepsPerEnv=8 --set hidden=[4] --set epochs=1';
const train = (out: string): string => `train ppo game.ts ${SMALL} --set episodes=2 --out ${out}`;
const sweep = (out: string): string => `sweep ppo game.ts ${SMALL} --vary gamma=[0.9] --seeds 1 --out ${out}`;
const filesIn = (out: string, ending: string): string[] =>
  readdirSync(join(folder, out), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(ending))
    .map((path) => join(folder, out, path));
const start = (command: string, fault: string) => startRl(folder, command.split(' '), { FAULT: fault });
const checkpointsOf = (out: string): string[] => readdirSync(join(folder, out, 'checkpoints'));

let finished: { weightsSha256: string } | undefined;
/** The run in the folder `whole`, which nothing has disturbed. */
const whole = () => (finished ??= json(train('whole')))!;

/** What a command says when it gets a signal after its fault has begun. */
async function stopped(command: string, fault: string, signal: NodeJS.Signals = 'SIGTERM'): Promise<string> {
  const rl = start(command, fault);
  await rl.said('reached');
  const { status, stderr } = await rl.kill(signal);
  expect(stderr).toContain(`Stopped by ${signal}`);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([stderr, status]).toEqual([stderr, 1]);
  return stderr;
}

/** The cases of one test run side by side, since they mostly wait. */
describeOnPosix('a signal', () => {
  test('ends an endless loop in training, and what was learned is saved', async () => {
    const cases = [
      ['in-step', 'loop step 40', 'SIGINT', 32],
      ['in-reset', 'loop reset 40', 'SIGTERM', 32],
      ['after-await', 'loopLater step 40', 'SIGTERM', 32],
      ['in-evaluation', 'loop observe 66', 'SIGINT', 64],
    ] as const;
    await Promise.all(
      cases.map(async ([out, fault, signal, saved]) => {
        const stderr = await stopped(train(out), fault, signal);
        expect(stderr).toContain(`It was at ${LOOP}.`);
        expect(stderr).toContain(`step ${saved} is saved`);
        expect(checkpointsOf(out)).toEqual([`step-${saved}.checkpoint`]);
      }),
    );
    expect(json('train --resume in-step')).toMatchObject({ steps: 64, updates: 4 });
  });

  test('ends an endless loop in every other command, and in a module that is being loaded', async () => {
    whole();
    const cases = [
      [train('loading'), 'loop import'],
      ['eval whole', 'loop step'],
      ['record whole --episodes 2 --output recorded', 'loop step'],
      ['check-env game.ts', 'loop observe'],
      ['worker game.ts --redis redis://127.0.0.1:1', 'loop import'],
    ];
    for (const stderr of await Promise.all(cases.map(([command, fault]) => stopped(command, fault)))) {
      expect(stderr).toContain(`It was at ${LOOP}.`);
      expect(stderr).toContain('nothing was saved');
    }
    expect(existsSync(join(folder, 'loading'))).toBe(false);
  });

  test("ends a sweep's trial that is in an endless loop", async () => {
    const rl = start(sweep('stuck-sweep'), 'loop step 40');
    const log = (): string => {
      const logs = existsSync(join(folder, 'stuck-sweep')) ? filesIn('stuck-sweep', '.log') : [];
      return logs.map((path) => readFileSync(path, 'utf8')).join('');
    };
    await until(() => log().includes('reached'));
    const { status, stderr } = await rl.kill('SIGINT');
    expect([status, stderr]).toEqual([1, expect.stringContaining('Stopped by SIGINT; 0 of 1 trial')]);
    expect(log()).toContain(`It was at ${LOOP}.`);
    expect(filesIn('stuck-sweep', 'step-32.checkpoint')).toHaveLength(1);
  });

  test("ends an endless loop in a timer's callback, which cannot be unwound", async () => {
    const rl = start('check-env game.ts', 'loopInTimer step');
    await rl.said('reached');
    await sleep(500);
    const { stderr } = await rl.kill('SIGINT');
    expect(stderr).toContain(`It was at ${LOOP}.`);
    expect(stderr).toContain('Stopped by SIGINT; nothing more was saved');
  });

  test('lets a slow batch finish, and names a promise that hangs', async () => {
    const [slow, hung] = await Promise.all([
      stopped(train('slow'), 'slow step 16'),
      stopped(train('hung'), 'neverBesideTimer step 41'),
    ]);
    expect(slow).not.toContain('warning');
    expect(json('train --resume slow').weightsSha256).toBe(whole().weightsSha256);
    expect(hung).toContain('The promise from step of environment 1 has not settled');
    expect(hung).toContain('step 32 is saved');
  });

  test('that comes a second time ends the process at once', async () => {
    const rl = start(train('twice'), 'slow step 16');
    await rl.said('reached');
    const repeating = setInterval(() => rl.kill('SIGINT'), 700);
    const { stderr } = await rl.ended.finally(() => clearInterval(repeating));
    expect(stderr).toContain('Stopped by a second SIGINT');
  });
});

test.each([
  ['step', '', 'never step 41', 'Environment 1 failed at step 21 (step 1 of its episode): step waits', 32],
  ['reset', '', 'never reset 40', 'Environment 0 failed in the reset after step 20: reset waits', 32],
  [
    'worker',
    ' --workers 1',
    'never step 41',
    'Environment 1 failed at step 21 (step 1 of its episode): step waits',
    32,
  ],
  ['evaluation', '', 'never step 66', 'Environment 0 failed at step 3: step waits', 64],
])('a promise that never settles is explained, and the run saved: %s', async (out, flags, fault, message, saved) => {
  const { status, stderr } = await start(train(out) + flags, fault).ended;
  expect(stderr).toContain(`${message} for a promise that never settles`);
  expect([status, checkpointsOf(out)]).toEqual([2, [`step-${saved}.checkpoint`]]);
});

test("so is one in a sweep's trial, which fails", async () => {
  const { status, stderr } = await start(sweep('hung-sweep'), 'never step 41').ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining('step waits for a promise that never settles')]);
});

test('so is one that a module awaits', async () => {
  const { status, stderr } = await start('check-env game.ts', 'never import').ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining('waits for a promise that never settles')]);
});

test('an error at step 400,000 shows its place, and leaves a run that resumes', async () => {
  const settings = '--runtime wasm --steps 409600 --set hidden=[4] --set epochs=1 --set batchSize=1024';
  const { status, stderr } = await start(`train ppo game.ts ${settings} --out late`, 'throw step 400000').ended;
  expect(stderr).toContain(`it threw "the bridge is out" at ${join(folder, 'game.ts')}:11`);
  expect([status, checkpointsOf('late').sort().at(-1)]).toEqual([2, 'step-399360.checkpoint']);
  expect(json('train --resume late')).toMatchObject({ steps: 409_600, updates: 400 });
});

test('a timer that a module leaves running does not keep a finished command alive', async () => {
  write('ticking.ts', `${GAME}\nsetInterval(() => {}, 1000);`);
  expect((await start('check-env ticking.ts', '').ended).status).toBe(0);
});

test("an error in one of the environment's callbacks is named, and the learning is saved", async () => {
  const { status, stderr } = await start(train('callback'), 'throwInTimer step 40').ended;
  expect(stderr).toMatch(/A callback threw "the bridge is out" at .*game\.ts:\d+\.\nThe run's step 32 is saved/);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([status, checkpointsOf('callback')]).toEqual([2, ['step-32.checkpoint']]);
});
