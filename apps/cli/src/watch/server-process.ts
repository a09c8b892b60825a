// The process that serves the page of `rl train --watch`. Its argument is the port, if one was given.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@rl/tensor/internal';
import type { Greeting, Leaving, Opening, Snapshot, ToServer } from './messages.js';
import { POLL_MS } from './protocol.js';
import { servePage, type PageServer, type Site } from './server.js';

/** A page that has not called for this long is closed or hidden. */
const PAGE_GONE_MS = 3 * POLL_MS;
/** Each new policy has to be compiled. */
const SNAPSHOT_EVERY_MS = 1500;

const tell = (message: Greeting | 'snapshot'): void => void process.send!(message, () => {});

let open: (run: Opening) => void;
const opened = new Promise<Opening>((resolve) => (open = resolve));
const trainer: { ask(): void; snapshot?: Snapshot; failure?: string } = { ask };
let site: Promise<Site & AsyncDisposable> | undefined;
let askedAt = -Infinity;

function ask(): void {
  if (performance.now() - askedAt < SNAPSHOT_EVERY_MS) return;
  askedAt = performance.now();
  tell('snapshot');
}

/** Only the first request loads the game and what plays it, so a run that nobody looks at pays for neither. */
async function loadSite(): Promise<Site & AsyncDisposable> {
  const { directory, envName, envOptions } = await opened;
  // It comes while the rest is loaded.
  ask();
  const [{ loadEnv }, { watchSite }] = await Promise.all([import('../load-env.js'), import('./site.js')]);
  const env = await loadEnv(envName, envOptions);
  return watchSite({ directory, env, envName, envOptions, trainer });
}

/** The game's file may be in the middle of an edit, so a failure is not kept. */
function siteOnceLoaded(): Promise<Site> {
  return (site ??= loadSite().catch((error: unknown) => {
    site = undefined;
    throw error;
  }));
}

async function leave(server: PageServer, { tellsPage, failure }: Leaving): Promise<void> {
  trainer.failure = failure;
  const isWatched = performance.now() - server.askedAt < PAGE_GONE_MS;
  if (tellsPage && isWatched) await Promise.race([server.answered('/run'), sleep(2 * POLL_MS)]);
  await (await site)?.[Symbol.asyncDispose]();
}

// Ctrl-C reaches this process too, but it is for the run to say when the page ends.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
try {
  const port = process.argv.length > 2 ? Number(process.argv[2]) : undefined;
  const server = await servePage(port, siteOnceLoaded);
  process.on('message', (message: ToServer) => {
    if ('leave' in message) void leave(server, message.leave).finally(() => process.exit());
    else if ('open' in message) open(message.open);
    else trainer.snapshot = message.snapshot;
  });
  tell({ url: server.url });
} catch (error) {
  tell({ mistake: messageOf(error) });
}
