// The runner that benchmarks/reference/README.md describes, in Chromium: node dist/browser/reference.js DIR
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium, visit } from './chromium.js';
import type { ReferencePage } from './pages/reference.js';
import { bundlePage, serveSite } from './site.js';

const folder = process.argv[2];
const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
await using browser = await launchChromium();
const site = await serveSite((out) => bundlePage(out, [fileURLToPath(new URL('pages/reference.js', import.meta.url))]));
try {
  const { page } = await visit(browser, site.url);
  for (const file of files.sort()) {
    const question = [basename(file, '.json'), readFileSync(join(folder, file), 'utf8')];
    console.log(
      await page.evaluate(([name, text]) => (globalThis as unknown as ReferencePage).answer(name, text), question),
    );
  }
} finally {
  site.close();
}
