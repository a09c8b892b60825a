import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PeerName } from '../peer.js';
import type { Trained, TrainingRow } from '../row.js';

const fromRoot = (path: string): string => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

/** A run of benchmarks/workloads. Each of ours is a fresh `rl train` process, and its time includes tracing. */
function rowFor(name: string, peers: readonly PeerName[]): TrainingRow {
  const path = fromRoot(`benchmarks/workloads/${name}.yaml`);
  return {
    name,
    group: 'train',
    rivals: peers.map((peer) => ({ peer, workload: 'training', options: { path, seed: 0 } })),
    train(seed, { compiled: runtime, threads }) {
      const out = mkdtempSync(join(tmpdir(), 'rl-bench-'));
      const flags = Object.entries({ config: path, runtime, seed, threads, out }).map(
        ([flag, value]) => `--${flag}=${value}`,
      );
      try {
        const command = [fromRoot('apps/cli/dist/bin.js'), 'train', ...flags, '--json'];
        return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe' })) as Trained;
      } finally {
        rmSync(out, { recursive: true, force: true });
      }
    },
  };
}

export const TRAINING_ROWS: readonly TrainingRow[] = [
  rowFor('ppo-cartpole', ['sb3', 'sbx', 'rejax']),
  rowFor('ppo-pendulum', ['sb3', 'sbx', 'rejax']),
  rowFor('sac-pendulum', ['sb3', 'sbx']),
];
