import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Claims the first of runs/NAME-1, runs/NAME-2… that is free. */
export function claimNewFolder<Folder>(name: string, claim: (directory: string) => Folder): Folder {
  for (let number = 1; ; number++) {
    const directory = join('runs', `${name.replace(/[:/]/g, '-')}-${number}`);
    try {
      if (!existsSync(directory)) return claim(directory);
    } catch (error) {
      // Another process may have just taken it.
      if (!existsSync(directory)) throw error;
    }
  }
}
