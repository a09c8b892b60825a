// Times ppo-cartpole in Chromium and on wasm in Node, in turns: pnpm bench:browser [--once]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf } from '@rl/tensor/internal';
import type { RunSummary } from '@rl/trainers';
import type { Browser } from 'playwright-core';
import { parse } from 'yaml';
import { launchChromium, visit } from './chromium.js';
import type { TrainingPage, Workload } from './pages/training.js';
import { bundlePage, serveSite } from './site.js';

const SEEDS = [0, 1, 2, 3, 4];
const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const WORKLOAD = at('../../workloads/ppo-cartpole.yaml');

function inNode(seed: number): RunSummary {
  const out = mkdtempSync(join(tmpdir(), 'rl-bench-'));
  const command = ['train', `--config=${WORKLOAD}`, '--runtime=wasm', `--seed=${seed}`, `--out=${out}`, '--json'];
  try {
    const bin = at('../../../apps/cli/dist/bin.js');
    return JSON.parse(execFileSync(process.execPath, [bin, ...command], { encoding: 'utf8', stdio: 'pipe' }));
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

/** Each run has a new page, as each in Node has a new process, so both include tracing and compiling. */
async function inChromium(browser: Browser, url: string, seed: number): Promise<RunSummary> {
  const { page } = await visit(browser, url);
  const given = [parse(readFileSync(WORKLOAD, 'utf8')) as Workload, seed] as const;
  try {
    return await page.evaluate((request) => (globalThis as unknown as TrainingPage).run(...request), given);
  } finally {
    await page.close();
  }
}

async function compare(seeds: readonly number[]): Promise<void> {
  await using browser = await launchChromium();
  const site = await serveSite((folder) => bundlePage(folder, [at('pages/training.js')]));
  console.log(
    `ppo-cartpole on ${cpus()[0]?.model.trim()}: Node ${process.versions.node}, Chromium ${browser.version()}`,
  );
  const describe = ({ trainSeconds, returnMean }: RunSummary): string =>
    `${trainSeconds.toFixed(2)} s (return ${returnMean.toFixed(0)})`;
  const ratios: number[] = [];
  try {
    for (const seed of seeds) {
      const [node, page] = [inNode(seed), await inChromium(browser, site.url, seed)];
      if (page.updates !== node.updates || page.runtime !== node.runtime) {
        throw new Error(`Chromium made ${page.updates} updates on ${page.runtime}, and Node ${node.updates} on wasm.`);
      }
      ratios.push(page.trainSeconds / node.trainSeconds);
      console.log(`seed ${seed}: Node ${describe(node)}, Chromium ${describe(page)}`);
    }
  } finally {
    site.close();
  }
  const sorted = ratios.toSorted((a, b) => a - b).map((ratio) => ratio.toFixed(2));
  console.log(
    `Chromium's time over Node's: median ${sorted[sorted.length >> 1]}, from ${sorted[0]} to ${sorted.at(-1)}`,
  );
}

try {
  const { values } = parseArgs({ options: { once: { type: 'boolean' } } });
  await compare(values.once ? SEEDS.slice(0, 1) : SEEDS);
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
