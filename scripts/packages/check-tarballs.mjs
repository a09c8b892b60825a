// Packs every published package, and checks the tarballs and the root's manifest: pnpm check:tarballs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openTarball, tarballFaults } from './tarball-faults.mjs';
import { manifestIn, needsOf, publishedPackages, ROOT } from './workspace.mjs';

/** Packs the packages, and returns their opened tarballs by name. */
function pack(packages) {
  const folder = mkdtempSync(join(tmpdir(), 'rl-tarballs-'));
  try {
    const pnpm = join(ROOT, 'node_modules/pnpm/bin/pnpm.cjs');
    const filters = packages.map(({ name }) => `--filter=${name}`);
    execFileSync(process.execPath, [pnpm, ...filters, 'pack', '--pack-destination', folder], { cwd: ROOT });
    const tarballs = readdirSync(folder).map((file) => openTarball(join(folder, file)));
    return new Map(tarballs.map((tarball) => [tarball.manifest.name, tarball]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** An install from a git URL gets what the root declares, so that must be all that the packages need from outside. */
function rootFaults(manifests) {
  const root = manifestIn(ROOT);
  const faults = [];
  for (const kind of ['dependencies', 'optionalDependencies']) {
    const wanted = [...manifests.values()].flatMap((manifest) => Object.entries(manifest[kind] ?? {}));
    for (const [name, range] of wanted.filter(([name]) => !manifests.has(name))) {
      if (root[kind]?.[name] !== range) faults.push(`Add "${name}": "${range}" to its ${kind}.`);
    }
  }
  for (const name of Object.keys(needsOf(root))) {
    const isNeeded = [...manifests.values()].some((manifest) => name in needsOf(manifest));
    if (!isNeeded) faults.push(`It declares ${name}, which no package needs.`);
  }
  for (const [name, range] of Object.entries({ ...needsOf(root), ...root.devDependencies })) {
    if (name.startsWith('@rl/')) faults.push(`It declares ${name}, which npm would look for in a registry.`);
    else if (/^(workspace|catalog):/.test(range)) faults.push(`npm cannot read its range for ${name}, "${range}".`);
  }
  return [...new Set(faults)];
}

function report(name, faults) {
  console.log(`${faults.length ? 'FAIL' : 'ok  '} ${name}`);
  for (const fault of faults) console.log(`       ${fault}`);
  if (faults.length) process.exitCode = 1;
}

const packages = publishedPackages();
const tarballs = pack(packages);
const manifests = new Map([...tarballs].map(([name, { manifest }]) => [name, manifest]));
for (const { name, folder } of packages) report(name, await tarballFaults(tarballs.get(name), folder, manifests));
report("the root's package.json", rootFaults(manifests));
