import { builtInEnv } from '@rl/envs';
import { scorePolicy } from '@rl/trainers';
import type { SavedRun } from '@rl/trainers/node';
import type { Task } from './tasks.js';

/** The standard error of a share of 2% is then 0.14%. */
const GAMES = 10_000;

/** The head of the table of {@link gameRow}. */
export const GAMES_HEAD =
  '| Game | Algorithm | Steps | Lost by each seed, % | Won by each seed, % |\n| --- | --- | --: | --- | --- |\n';

/** How the runs of a preset for a two-player game fare against a random player. */
export async function gameRow({ env, algorithm }: Task, runs: readonly SavedRun[]): Promise<string> {
  const [lost, won]: string[][] = [[], []];
  for (const { policy, config } of runs) {
    const { games } = await scorePolicy(policy, builtInEnv(env), { episodes: GAMES, seed: config.seed });
    lost.push(((100 * games!.losses) / GAMES).toFixed(2));
    won.push(((100 * games!.wins) / GAMES).toFixed(1));
  }
  const steps = runs[0].config.steps.toLocaleString('en-US');
  return `| ${[env, `\`${algorithm}\``, steps, lost.join(', '), won.join(', ')].join(' | ')} |\n`;
}
