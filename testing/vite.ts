import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** Runs `vite build` on an app, as its users would. It fails if Vite had to stand in for a module of Node. */
export async function buildWithVite(root: string, folder: string): Promise<void> {
  const vite = join(dirname(createRequire(join(root, 'index.html')).resolve('vite/package.json')), 'bin/vite.js');
  const command = [vite, 'build', '--outDir', folder, '--emptyOutDir'];
  const env = { ...process.env, NODE_ENV: 'production' };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { cwd: root, env });
  if (/externalized/.test(stdout + stderr)) throw new Error(stdout + stderr);
}
