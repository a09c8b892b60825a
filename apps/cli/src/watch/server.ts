import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { UsageError } from '@rl/tensor';
import { isRecord, messageOf } from '@rl/tensor/internal';
import { isMistake } from '../mistake.js';

/* No address stands for a file: the server has one page, which is in memory, and the calls that this page makes. */

/** What a server serves. */
export interface Site {
  readonly html: string;
  /** The page's Content-Security-Policy. */
  readonly contentPolicy: string;
  /** By their paths. Each takes the JSON object that was posted. */
  readonly calls: ReadonlyMap<string, (request: Record<string, unknown>) => unknown>;
}

/** A server that listens on loopback. */
export interface PageServer extends Disposable {
  readonly url: string;
  /** When it last answered its own origin, by `performance.now()`. */
  readonly askedAt: number;
  /** Waits until it has sent an answer for a path. */
  answered(path: string): Promise<unknown>;
}

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 7357;
const MOST_REQUEST_BYTES = 65_536;
const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

function send(response: ServerResponse, status: number, type: string, body: string, more?: OutgoingHttpHeaders): void {
  response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8`, ...more }).end(body);
}

const refuse = (response: ServerResponse, status: number, why: string): void =>
  send(response, status, 'text/plain', why);

/** Another site's name may resolve to loopback, which the Host shows, and its pages may post here, which the Origin shows. */
function isOwnOrigin({ method, headers: { host, origin }, socket }: IncomingMessage): boolean {
  const own = [LOOPBACK, 'localhost']
    .map((name) => new URL(`http://${name}:${socket.localPort}`))
    .find((url) => url.host === host);
  return own !== undefined && (origin === own.origin || (origin === undefined && method === 'GET'));
}

function parseRequest(body: string): Record<string, unknown> {
  let request: unknown;
  try {
    request = JSON.parse(body);
  } catch (cause) {
    throw new UsageError('The request is not JSON.', { cause });
  }
  if (!isRecord(request)) throw new UsageError('The request must be a JSON object.');
  return request;
}

async function answer(request: IncomingMessage, response: ServerResponse, site: Site): Promise<void> {
  const [path] = request.url!.split('?');
  if (request.method === 'GET' && path === '/') {
    const contentPolicy = `${site.contentPolicy}; frame-ancestors 'none'`;
    return send(response, 200, 'text/html', site.html, { 'Content-Security-Policy': contentPolicy });
  }
  const call = request.method === 'POST' && site.calls.get(path);
  if (!call) return refuse(response, 404, 'There is nothing at this address.');
  if (!(Number(request.headers['content-length']) <= MOST_REQUEST_BYTES))
    return refuse(response, 413, `A request must state its length, which is at most ${MOST_REQUEST_BYTES} bytes.`);
  send(response, 200, 'application/json', JSON.stringify(await call(parseRequest(await text(request)))));
}

/**
 * Listens on a port, or else on the usual one if that is free, or else on any.
 *
 * @param site - It is called for each request, so nothing need be loaded before the first.
 */
export async function servePage(port: number | undefined, site: () => Site | Promise<Site>): Promise<PageServer> {
  let askedAt = -Infinity;
  const answers = new EventEmitter();
  const server = createServer(async (request, response) => {
    if (!isOwnOrigin(request)) return refuse(response, 403, 'This server answers only its own page.');
    askedAt = performance.now();
    try {
      await answer(request, response, await site());
      response.on('close', () => answers.emit(request.url!));
    } catch (error) {
      refuse(response, isMistake(error) ? 400 : 500, messageOf(error));
    }
  });
  // A call that is sent just as an idle connection is closed would be lost, so only the page closes them.
  server.keepAliveTimeout = 0;
  const listen = (at: number): Promise<unknown> => once(server.listen(at, LOOPBACK), 'listening');
  await (port === undefined ? listen(USUAL_PORT).catch(() => listen(0)) : listen(port)).catch((cause) => {
    const problem = cause.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(cause)})`;
    throw new UsageError(`Port ${port ?? 0} ${problem}. Give another with --port, or --port 0 for any free one.`, {
      cause,
    });
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    get askedAt() {
      return askedAt;
    },
    answered: (path) => once(answers, path),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
