// Installs the benchmark's Python peers, several GB, in benchmarks/peers/.venv. `pnpm bench --peer` finds them there.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const options = { cwd: fileURLToPath(new URL('../benchmarks/peers', import.meta.url)), stdio: 'inherit' };
execFileSync('python3', ['-m', 'venv', '.venv'], options);
execFileSync('.venv/bin/python', ['-m', 'pip', 'install', '-r', 'requirements.txt'], options);
execFileSync('.venv/bin/python', ['install_pufferlib.py'], options);
