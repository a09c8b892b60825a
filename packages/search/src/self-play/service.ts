import type { ModuleExport } from '@rl/envs';
import { unpackEnv, type PackedEnv, type Service } from '@rl/envs/internal';
import { SelfPlayer, type SelfPlaySettings } from './self-player.js';

export const SERVICE: ModuleExport = { module: import.meta.url, export: 'openSelfPlay' };

/** What a worker starts from. */
export interface Setup extends SelfPlaySettings {
  readonly game: PackedEnv;
}

/** A worker's side of self-play with search. */
export async function openSelfPlay({ setup, pulse }: { setup: Setup; pulse: () => void }): Promise<Service> {
  return new SelfPlayer(await unpackEnv(setup.game), setup, pulse);
}
