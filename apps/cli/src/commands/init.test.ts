import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { inRepository, sandbox } from '../testing/sandbox.js';

// `pnpm check:installs` runs the project's own command, and watches its bot in a browser.
const { folder, write, rl, json } = sandbox();
const read = (path: string): string => readFileSync(resolve(folder, path), 'utf8');

test('beside a project, it writes a game that passes the checks, and names the next step', () => {
  write('package.json', '{}');
  const { status, stdout } = rl('init');
  expect(status).toBe(0);
  expect(stdout).toMatch(/\n {2}cd my-game\n {2}npm start\n$/);
  expect(read('package.json')).toBe('{}');
  expect(read('my-game/.npmrc')).toContain('@rl:registry=not-on-npm');
  expect(rl('check-env my-game/game.ts')).toMatchObject({ status: 0, stderr: '' });
});

test('the project links to this installation, also from a folder that is reached through a link', () => {
  mkdirSync(join(folder, 'real/deep'), { recursive: true });
  symlinkSync(join(folder, 'real/deep'), join(folder, 'link'), 'junction');
  const { commands, files } = json(['init', 'link/my game']);
  expect(commands).toEqual([expect.stringMatching(/^cd (['"])link\/my game\1$/), 'npm start']);
  const real = join(folder, 'real/deep/my game');
  expect(readdirSync(real).sort()).toEqual(files.sort());
  const { devDependencies } = JSON.parse(read(join(real, 'package.json')));
  const target = (name: string): string => resolve(real, devDependencies[name].replace(/^file:/, ''));
  expect(target('@rl/cli')).toBe(inRepository('apps/cli'));
  expect(target('@rl/envs')).toBe(inRepository('packages/envs'));
});

test.each(['index.html', 'package.json', 'page.js', 'bot.js'])(
  'it writes nothing in a folder that holds %s',
  (name) => {
    write(`with-${name}/${name}`, 'mine');
    const { status, stderr } = rl(`init with-${name}`);
    expect(status).toBe(2);
    expect(stderr).toContain(`already holds ${name}, and rl init overwrites nothing. Name a new folder`);
    expect(readdirSync(join(folder, `with-${name}`))).toEqual([name]);
    expect(read(`with-${name}/${name}`)).toBe('mine');
  },
);

test.each(['notes.txt', 'notes.txt/game', ''])('"%s" cannot be a folder, and is refused with the fix', (name) => {
  write('notes.txt', 'mine');
  const { status, stderr } = rl(['init', name]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: .*Name a new folder.*\n$/);
});

test('a folder that holds rl itself is refused, since npm could not install the project there', () => {
  const { status, stderr } = rl(['init', inRepository('.')]);
  expect(status).toBe(2);
  expect(stderr).toContain('holds rl itself. Name a new folder');
});
