import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ignoringFileErrors } from '@rl/tensor/internal/node';

/**
 * A hash of the files in a folder and below it that have an extension.
 *
 * @param loadedAt - No file was loaded before this time, in milliseconds since 1970. If one has changed since, the
 *   code that runs may not be the code that is there, and there is no hash.
 */
export function hashCode(folder: string, extension: string, loadedAt: number): string | undefined {
  let digest: string | undefined;
  ignoringFileErrors(() => {
    const hash = createHash('sha256');
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith(extension));
    for (const name of names.sort()) {
      const code = readFileSync(join(folder, name));
      if (statSync(join(folder, name)).ctimeMs >= loadedAt) return;
      hash.update(`${name} ${code.length}\n`).update(code);
    }
    digest = hash.digest('hex');
  });
  return digest;
}

/** Text that changes with any change to this package's code. There is none in a bundle, whose files are unknown. */
export function ownCodeIdentity(): string | undefined {
  if (!/^file:.*\/(?:dist|src)\/native\/own-code\.[jt]s$/.test(import.meta.url)) return undefined;
  const folder = fileURLToPath(new URL('..', import.meta.url));
  const hash = hashCode(folder, extname(import.meta.url), performance.timeOrigin);
  return hash && `${hash} ${process.versions.v8}`;
}
