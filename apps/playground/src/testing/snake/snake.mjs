// What the Snake test has in common in Chromium and in Firefox.
/* global document, OffscreenCanvas */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { transform } from 'sucrase';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const RULES = read('rules.ts');
const [FIRST_IMPORT, , ...DEFINITION] = read('game.ts').split('\n');

/** The game as one file, as a user would paste it. */
export const SNAKE = [FIRST_IMPORT, '', RULES, ...DEFINITION].join('\n');

export const SNAKE_STEPS = 40_000;

/** The mean food of a game that shows learning. Random play finds less than 1. */
export const LEARNED_FOOD = 5;

/** Runs in the page: whether a canvas shows food, and a snake that has eaten at least three times. */
export function showsGrownSnake() {
  return [...document.querySelectorAll('canvas')].some((canvas) => {
    if (canvas.width === 0 || canvas.height === 0) return false;
    // Reading the page's own canvas again and again would earn a warning.
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let food = 0;
    let snake = 0;
    for (let i = 0; i < data.length; i += 4) {
      if (data[i] === 200 && data[i + 1] === 0 && data[i + 2] === 50) food++;
      if (data[i] === 0 && data[i + 1] === 150 && data[i + 2] === 50) snake++;
    }
    return food > 0 && snake > 5.5 * food;
  });
}

const PLAY = `
  import { createPolicy } from './policy.mjs';
  import { look, move, start } from './rules.mjs';

  let bits = 1;
  const pick = (count) => (bits = (bits * 48271) % 2147483647) % count;
  function meanFood(act) {
    let food = 0;
    for (let game = 0; game < 50; game++) {
      const snake = start(pick);
      for (let step = 0, outcome; step < 200 && outcome !== 'died'; step++) {
        outcome = move(snake, act(look(snake)), pick);
        if (outcome === 'ate') food++;
      }
    }
    return food / 50;
  }
  const policy = createPolicy({ seed: 0 });
  console.log(JSON.stringify({ trained: meanFood((seen) => policy.act(seen)), random: meanFood(() => pick(3)) }));`;

/** The mean food that a downloaded policy finds, and that random play does, in a Node that has no package to import. */
export function playInBareNode(policy) {
  const folder = mkdtempSync(join(tmpdir(), 'rl-snake-'));
  try {
    writeFileSync(join(folder, 'policy.mjs'), policy);
    writeFileSync(join(folder, 'rules.mjs'), transform(RULES, { transforms: ['typescript'] }).code);
    writeFileSync(join(folder, 'play.mjs'), PLAY);
    return JSON.parse(execFileSync(process.execPath, ['play.mjs'], { cwd: folder, env: {}, encoding: 'utf8' }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
