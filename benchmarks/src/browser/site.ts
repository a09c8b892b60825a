import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, extname, join, sep } from 'node:path';

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/** Static files on loopback. */
export interface Site {
  /** Their folder's address. It is below the root, as on most hosts of static pages. */
  readonly url: string;
  /** The same files, with the headers that make a page cross-origin isolated. */
  readonly isolatedUrl: string;
  close(): void;
}

/** Serves the files that `build` writes into a new folder. */
export async function serveSite(build: (folder: string) => unknown): Promise<Site> {
  const folder = mkdtempSync(join(tmpdir(), 'rl-site-'));
  const files = new Map<string, Buffer>();
  try {
    await build(folder);
    for (const name of readdirSync(folder, { recursive: true }) as string[]) {
      const path = join(folder, name);
      if (statSync(path).isFile()) files.set(name.replaceAll(sep, '/'), readFileSync(path));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const server = createServer((request, response) => {
    const [, kind, ...parts] = request.url!.split('?')[0].split('/');
    const name = parts.join('/') || 'index.html';
    const type = TYPES[extname(name)] ?? 'application/octet-stream';
    response.writeHead(files.has(name) ? 200 : 404, { 'content-type': type, ...(kind === 'isolated' && ISOLATION) });
    response.end(files.get(name));
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/plain/`,
    isolatedUrl: `${origin}/isolated/`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Bundles scripts with esbuild, and writes a page that loads the first. A warning is an error. */
export async function bundlePage(folder: string, scripts: readonly string[]): Promise<void> {
  const { build } = await import('esbuild');
  const { warnings } = await build({ entryPoints: [...scripts], outdir: folder, bundle: true, format: 'esm' });
  if (warnings.length > 0) throw new Error(warnings[0].text);
  const script = `<script type="module" src="${basename(scripts[0])}"></script>`;
  writeFileSync(join(folder, 'index.html'), `<!doctype html><link rel="icon" href="data:,">${script}`);
}
