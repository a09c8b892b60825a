// The process that serves the page of `rl train --watch`. Its argument is the port, if one was given.
import { constants, setPriority } from 'node:os';
import { messageOf } from '@rl/tensor/internal';
import type { Greeting, Opening, Snapshot, ToServer } from './messages.js';
import { POLL_MS } from './protocol.js';
import { servePage, type Site } from './server.js';

/** A page that has not called for this long is closed or hidden. */
const PAGE_GONE_MS = 3 * POLL_MS;
/** Each new policy has to be compiled. */
const SNAPSHOT_EVERY_MS = 1500;

const tell = (message: Greeting | 'snapshot'): void => void process.send!(message, () => {});

let open: (run: Opening) => void;
const opened = new Promise<Opening>((resolve) => (open = resolve));
let snapshot: Snapshot | undefined;
let site: Promise<Site> | undefined;
let askedAt = -Infinity;

function ask(): void {
  if (performance.now() - askedAt < SNAPSHOT_EVERY_MS) return;
  askedAt = performance.now();
  tell('snapshot');
}

/** Only the first request loads the game and what plays it, so a run that nobody looks at pays for neither. */
async function loadSite(): Promise<Site> {
  const { directory, envName, envOptions } = await opened;
  // It comes while the rest is loaded.
  ask();
  const [{ loadEnv }, { watchSite }] = await Promise.all([import('../load-env.js'), import('./site.js')]);
  const env = await loadEnv(envName, envOptions);
  const trainer = { ask, latest: () => snapshot };
  return watchSite({ directory, env, envName, envOptions, trainer });
}

/** The game's file may be in the middle of an edit, so a failure is not kept. */
function siteOnceLoaded(): Promise<Site> {
  return (site ??= loadSite().catch((error: unknown) => {
    site = undefined;
    throw error;
  }));
}

// Ctrl-C reaches this process too, but it is for the run to say when the page ends.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
try {
  const port = process.argv.length > 2 ? Number(process.argv[2]) : undefined;
  const server = await servePage(port, siteOnceLoaded);
  process.on('message', (message: ToServer) => {
    if (message === 'leave') setTimeout(() => process.exit(), performance.now() - server.askedAt < PAGE_GONE_MS ? 2 * POLL_MS : 0);
    else if ('open' in message) open(message.open);
    else ({ snapshot } = message);
  });
  tell({ url: server.url });
} catch (error) {
  tell({ mistake: messageOf(error) });
}
try {
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // The run has a lower priority than that already, which this process shares.
}
