import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sandbox } from './testing/sandbox.js';

const { folder, write, rl } = sandbox();

/** An environment whose `observe` evaluates this on its third step. */
const failing = (expression) => `import { bounded, composite, defineEnv, unbounded } from '@rl/envs';
export default defineEnv({
  observation: composite({ speed: unbounded({ shape: [1] }) }),
  action: bounded({ shape: [1], low: -1, high: 1 }),
  reset: () => ({ time: 0 }),
  observe: (state) => ({ speed: state.time === 3 ? ${expression} : [0] }),
  step: (state) => (state.time++, { reward: 1, terminated: state.time === 9 }),
});`;
write('throws.mjs', failing('[null.x]'));
write('nan.mjs', failing('[NaN]'));
write('shape.mjs', failing('[1, 2]'));
write('huge.mjs', failing('[1e38]'));
write('empty.ts', 'export const steps: number = 1;');
write('broken.ts', 'export default {');
write('page.ts', '\nexport const canvas = document.body;');
write('styled.ts', "import './page.css';");
write('page.css', 'body { margin: 0 }');
write('blank.json', '{ "steps": null }');

function expectFailure(command, wantedStatus, message) {
  const { status, stderr } = rl(command);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(wantedStatus);
}

test.each([
  ['trian', 'Did you mean train?'],
  ['train --step 5', 'Did you mean --steps?'],
  ['train --config a.yaml --config b.yaml', 'Only one file is read'],
  ['train --env CartPole-v1', '--env is for --resume'],
  ['train --trust', '--trust has no effect'],
  ['train --steps many', 'Give a number'],
  ['train ppp', 'Did you mean "ppo"?'],
  ['train cartpole', 'neither an algorithm nor an environment. Did you mean "CartPole-v1"?'],
  ['train nan', 'Did you mean "nan.mjs"?'],
  ['train ./nan', 'There is no module at ./nan. Did you mean "./nan.mjs"?'],
  ['train empty.ts', 'exports neither an environment nor an algorithm'],
  ['train page.ts', 'An environment runs in Node'],
  ['train ppo cartpole', 'Did you mean "CartPole-v1"?'],
  ['train --set gama=0.9', 'Did you mean "gamma"?'],
  ['train --config blank.json', 'steps cannot be null'],
  ['train sac CartPole-v1', /These can: .*ppo/],
  ['check-env missing.ts', 'no environment module'],
  ['check-env empty.ts', 'exports no environment'],
  ['check-env broken.ts', 'Cannot load'],
  ['check-env page.ts', /document is not defined at .*page\.ts:2\. An environment runs in Node/],
  ['check-env styled.ts', /page\.css\. An environment runs in Node/],
  ['check-env nan.mjs', 'to fix'],
  ['eval nowhere', 'holds no run'],
])('rl %s exits 2 and says why', (command, message) => expectFailure(command, 2, message));

test.each([
  ['throws', 2, /Environment 0 failed at step 3: it threw .*throws\.mjs:6/],
  ['nan', 2, /Environment 0 failed at step 3: observation\.speed.*NaN/],
  ['shape', 2, /Environment 0 failed at step 3: observation\.speed.*2/],
  ['huge', 1, /diverged at step \d+, update 1\. The (loss|gradient)/],
])('the environment %s.mjs stops the run, which leaves at most its log', (name, status, message) => {
  expectFailure(`train sac ${name}.mjs --runtime wasm --set normalizeObservation=false --out ${name}`, status, message);
  // Only the run that diverges gets as far as its first log entry.
  expect(existsSync(join(folder, name))).toBe(name === 'huge');
  expect(existsSync(join(folder, name, 'run.json'))).toBe(false);
});

test('a folder that holds a run is never overwritten', () => {
  const manifest = write('taken/run.json', 'earlier');
  expectFailure('train --runtime wasm --out taken', 2, 'never overwritten');
  expect(readFileSync(manifest, 'utf8')).toBe('earlier');
});
