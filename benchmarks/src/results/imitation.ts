import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDataset } from '@rl/datasets';
import { ALGORITHMS } from '@rl/trainers';
import { once, rl, runOf } from './runs.js';
import { taskOf } from './tasks.js';

export const IMITATED_ENV = 'Rally-v0';
const EPISODES = 3;
const SCRIPT = `import { GAMES } from '@rl/games';
export default GAMES.find(({ id }) => id === '${IMITATED_ENV}').scripted;
`;

/** A few episodes of the game's scripted player. */
function demonstrations(root: string, seed: number): Promise<string> {
  return once(join(root, `demonstrations-${IMITATED_ENV}-${seed}`), (output) => {
    const script = join(root, 'scripted.mjs');
    mkdirSync(root, { recursive: true });
    writeFileSync(script, SCRIPT);
    return rl('record', script, '--env', IMITATED_ENV, `--episodes=${EPISODES}`, `--seed=${seed}`, '--output', output);
  });
}

async function meanReturn(path: string): Promise<number> {
  using dataset = await openDataset(path);
  let total = 0;
  for await (const { fields } of dataset) for (const reward of fields.next.reward.data) total += reward;
  return total / dataset.episodes;
}

/** The returns of `gail` and `bc`. Each seed has episodes of its own, which both learn from. */
export async function imitationTable(root: string, seeds: number): Promise<string> {
  const datasets: string[] = [];
  for (let seed = 0; seed < seeds; seed++) datasets.push(await demonstrations(root, seed));
  const row = (player: string, returns: number[]): string =>
    `| ${IMITATED_ENV} | ${player} | ${returns.map((value) => value.toFixed(0)).join(', ')} |\n`;
  let table = '| Environment | Player | Each seed |\n| --- | --- | --- |\n';
  table += row('The recorded episodes', await Promise.all(datasets.map(meanReturn)));
  for (const listing of ALGORITHMS.filter(({ name }) => name === 'bc' || name === 'gail')) {
    const task = taskOf(listing, IMITATED_ENV);
    const returns = [];
    for (const [seed, dataset] of datasets.entries())
      returns.push((await runOf(root, task, seed, dataset)).summary.returnMean);
    table += row(`\`${listing.name}\``, returns);
  }
  return table;
}
