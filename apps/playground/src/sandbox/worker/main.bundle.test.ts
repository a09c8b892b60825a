import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';

const APP = fileURLToPath(new URL('../../..', import.meta.url));

const SERVE = `
  import { createServer } from 'vite';
  const server = await createServer({
    server: { middlewareMode: true, ws: false, watch: null },
    optimizeDeps: { noDiscovery: true },
  });
  const { code } = await server.transformRequest('/src/sandbox/worker/main.bundle.ts');
  console.log(code.includes('rlPackages'));
  await server.close();`;

test("the development server serves the sandbox's script, as the build does", () => {
  const command = ['--input-type=module', '--eval', SERVE];
  expect(execFileSync(process.execPath, command, { cwd: APP, encoding: 'utf8' })).toMatch(/^true$/m);
});
