import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const PYTHON = process.env.RL_PYTHON ?? 'python3';
const FINDER = 'import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ["minari", "h5py", "PIL"])))';

/** Whether `RL_PYTHON` has what .ci/requirements-datasets.txt lists. */
export const hasMinari = spawnSync(PYTHON, ['-c', FINDER]).status === 0;

/** Runs a command of minari_side.py on a folder, and parses what it prints. */
export function runPython<T>(command: 'write' | 'describe', folder: string): T {
  const script = fileURLToPath(new URL('minari_side.py', import.meta.url));
  const env = { ...process.env, MINARI_DATASETS_PATH: folder };
  return JSON.parse(
    execFileSync(PYTHON, ['-W', 'ignore', script, command, folder], { env, encoding: 'utf8', maxBuffer: 2 ** 28 }),
  );
}
