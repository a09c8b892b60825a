import type { Awaitable, EnvDefinition } from '@rl/envs';
import { checkTimeout, packEnv, sharesOf, transport, WorkerPool } from '@rl/envs/internal';
import type { Played } from './positions.js';
import { SelfPlayer, type DuelOrder, type PlayOrder, type SelfPlaySettings } from './self-player.js';
import { SERVICE, type Setup } from './service.js';

/** The threads of a run's self-play. Their results, joined in order, do not depend on their number. */
export interface SelfPlayers {
  /** Workers have begun by the time that it returns, so this thread can learn meanwhile. */
  play(order: PlayOrder): Awaitable<Played[]>;
  duel(order: DuelOrder): Awaitable<number[][]>;
  /** It changes for as long as workers get on. */
  readonly activity: number;
  close(): Awaitable<void>;
}

function onThisThread(game: EnvDefinition, settings: SelfPlaySettings): SelfPlayers {
  const player = new SelfPlayer(game, settings);
  return {
    play: (order) => [player.play(order)],
    duel: (order) => [player.duel(order)],
    activity: 0,
    close: () => player.close(),
  };
}

/** @param workers - At most the number of games in an order. With 0, this thread plays. */
export function selfPlayers(
  game: EnvDefinition,
  settings: SelfPlaySettings,
  { workers, workerTimeout }: { readonly workers: number; readonly workerTimeout?: number },
): SelfPlayers {
  if (workers === 0) return onThisThread(game, settings);
  const where = 'train';
  const setup: Setup = { ...settings, game: packEnv(where, game) };
  const pool = new WorkerPool(transport, SERVICE, Array(workers).fill(setup), checkTimeout(where, workerTimeout));
  const share = <T>(list: readonly T[], worker: number): T[] => {
    const { first = 0, size = 0 } = sharesOf(where, list.length, Math.min(workers, list.length))[worker] ?? {};
    return list.slice(first, first + size);
  };
  return {
    play: (order) => pool.all('play', (worker) => ({ ...order, games: share(order.games, worker) })),
    duel: (order) => pool.all('duel', (worker) => ({ ...order, pairings: share(order.pairings, worker) })),
    get activity() {
      return pool.reports;
    },
    close: () => pool.close(),
  };
}
