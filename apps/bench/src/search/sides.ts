import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { GameRules } from '@rl/envs';
import { gamePlayer, randomPlayer, type Contestant, type PlayerOptions } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { Rng, UsageError } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import { alphaBeta } from './alpha-beta.js';
import type { Arena } from './arena.js';
import { uct } from './uct.js';

const RL = fileURLToPath(new URL('../../../cli/dist/bin.js', import.meta.url));

/** What `rl export --format js` writes for a game. */
export interface ExportedBot {
  createPlayer(rules: GameRules, options: PlayerOptions): Contestant;
  createPolicy(options: { seed: number }): { reset(): void; act(observation: unknown): number };
}

/** Exports a run as a user does, and imports the file. */
export async function exportedBot(run: string): Promise<ExportedBot> {
  const folder = mkdtempSync(join(tmpdir(), 'rl-bench-search-'));
  const file = join(folder, 'bot.mjs');
  try {
    execFileSync(process.execPath, [RL, 'export', run, '--format', 'js', '--output', file], { stdio: 'pipe' });
    return (await import(pathToFileURL(file).href)) as ExportedBot;
  } catch (cause) {
    const { status, stderr } = cause as { status?: number; stderr?: Buffer };
    throw status === 2
      ? new UsageError(
          String(stderr)
            .trim()
            .replace(/^error: /, ''),
          { cause },
        )
      : cause;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What a side is made from. Every side that searches makes the same number of simulations. */
export interface Setting extends Arena {
  readonly bot: ExportedBot;
  readonly simulations: number;
  readonly seed: number;
}

function networkAlone({ game, bot, seed }: Setting): Contestant {
  const referee = refereeFor(game);
  const policy = bot.createPolicy({ seed });
  const actionMask = new Uint8Array(referee.moves);
  return {
    reset: () => policy.reset(),
    move(state, player) {
      referee.markLegal(state, player, actionMask);
      return policy.act({ view: referee.observe(state, player), actionMask });
    },
  };
}

const SIDES: Readonly<Record<string, (setting: Setting) => Contestant>> = {
  player: ({ game, bot, simulations, seed }) => bot.createPlayer(game.rules!, { simulations, seed }),
  network: networkAlone,
  playouts: ({ game, simulations, seed }) => gamePlayer({ game, simulations, seed }),
  uct: ({ game, simulations, seed }) => uct(refereeFor(game), { simulations, rng: new Rng(seed).split('uct') }),
  random: ({ game, seed }) => randomPlayer({ game, seed }),
};

/** @param name - One of `SIDES`, or `depth5` for alpha-beta of that depth. */
export function sideNamed(name: string, setting: Setting): Contestant {
  if (Object.hasOwn(SIDES, name)) return SIDES[name](setting);
  const depth = Number(/^depth([1-9]\d?)$/.exec(name)?.[1]);
  if (!depth) throw new UsageError(unknownName('side', name, [...Object.keys(SIDES), 'depth5']));
  const { game, worth, seed } = setting;
  if (!worth) throw new UsageError(`The side ${name} needs a game whose module exports worth(state, player).`);
  return alphaBeta(refereeFor(game), { worth, depth, rng: new Rng(seed).split(name) });
}
