// What a newcomer does after installing: `rl init`, the commands that it prints, and a look at each page in Chromium.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHROMIUM, launchChromium, NO_CHROMIUM, visit } from '../../benchmarks/dist/browser/chromium.js';
import { ROOT } from './workspace.mjs';

/** The run that the game's command makes first. */
export const RUN = 'my-game/runs/1';
/** Of the 25 stars in a round. Random play catches 2. */
export const GOOD_ROUND = 20;
/** The page draws its own random numbers, and a good bot crashes in a few rounds of a hundred. */
const MOST_SECONDS_PLAYED = 150;

/** Runs the commands that `rl init` printed, and returns their output. */
export function startGame(project, printed, flags) {
  const commands = /^Next, .*\n\n((?: {2}.*\n)+)/m.exec(printed)?.[1].trimEnd();
  assert.ok(commands, `rl init named no command:\n${printed}`);
  return project.run(flags ? `${commands} -- ${flags}` : commands);
}

/** Runs in the game's page. It gives each frame a tenth of a second, until the bot has had a good round or time is up. */
function fastForward({ stars, seconds }) {
  const best = () => Number(globalThis.document.getElementById('bot').textContent);
  let time = performance.now();
  const end = time + 1000 * seconds;
  return new Promise((resolve) => {
    globalThis.requestAnimationFrame = (frame) =>
      best() >= stars || time > end ? resolve(best()) : setTimeout(frame, 0, (time += 100));
  });
}

/** Opens a page, which must paint a canvas and report no error. Returns what `use` makes of it. */
async function look(browser, url, use) {
  const { page, complaints } = await visit(browser, url);
  try {
    await page.waitForFunction(() =>
      [...globalThis.document.querySelectorAll('canvas')].some((canvas) => {
        const blank = Object.assign(canvas.ownerDocument.createElement('canvas'), {
          width: canvas.width,
          height: canvas.height,
        });
        return canvas.toDataURL() !== blank.toDataURL();
      }),
    );
    return await use?.(page);
  } finally {
    await page.close();
    assert.deepEqual(complaints, [], `${url} has errors.`);
  }
}

async function playGame(page) {
  const stars = await page.evaluate(fastForward, { stars: GOOD_ROUND, seconds: MOST_SECONDS_PLAYED });
  assert.ok(stars >= GOOD_ROUND, `In the page, the bot's best round had ${stars} stars.`);
  await page.keyboard.press('ArrowLeft');
  assert.equal(await page.textContent('#status'), 'You are playing.');
}

/** Follows what `rl init` printed, and opens the game's page, the run's report and `rl watch`. Returns what it measured. */
export async function checkFirstGame(project, printed) {
  const output = startGame(project, printed);
  const score = Number(/Evaluation: return (\S+)/.exec(output)?.[1]);
  assert.ok(score >= GOOD_ROUND, `The game was not learned:\n${output}`);
  project.run(`"${join(ROOT, 'node_modules/.bin/tsc')}" --project my-game`);
  if (CHROMIUM === undefined && !process.env.RL_REQUIRE_TOOLS) {
    console.log(`     skipped the pages: ${NO_CHROMIUM}`);
  } else {
    const browser = await launchChromium();
    try {
      await look(browser, /file:\S+/.exec(output)[0], playGame);
      await look(browser, pathToFileURL(join(project.folder, RUN, 'report.html')).href);
      await project.whileServing(`watch ${RUN}`, (address) => look(browser, address));
    } finally {
      await browser.close();
    }
  }
  return `${score} stars a round`;
}
