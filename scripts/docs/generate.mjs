// Rewrites the manual's generated tables: pnpm docs:tables
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../packages/workspace.mjs';
import { manualPaths } from './pages.mjs';
import { renewPage } from './regions.mjs';

for (const path of manualPaths()) {
  const { text, renewed } = await renewPage(path);
  if (text === renewed) continue;
  writeFileSync(join(ROOT, path), renewed);
  console.log(`wrote ${path}`);
}
