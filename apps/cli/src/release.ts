import { createRequire } from 'node:module';

/** The version of the `rl` command. */
export const RELEASE = (createRequire(import.meta.url)('../package.json') as { version: string }).version;
