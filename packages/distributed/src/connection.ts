import { UsageError } from '@rl/tensor';
import { Redis, type RedisOptions } from 'ioredis';
import { printable } from './printable.js';
import type { Server } from './server.js';

const CONNECT_MS = 5000;
/** A server that leaves a command unanswered for so long counts as lost. */
const SILENCE_MS = 30_000;
export const RETRY_MS = 250;

/** The server cannot be reached, or does not do what it is asked. The message holds no password. */
export class ServerError extends Error {
  override name = 'ServerError';
}

function failureOf(server: Server, error: unknown): Error {
  const why = server.explain(error).trim().replace(/\.$/, '') || (error as NodeJS.ErrnoException).code;
  if (/^(WRONGPASS|NOAUTH)/.test(String(why))) {
    const given = server.options().password === undefined ? 'needs a password' : 'refused the user or the password';
    return new UsageError(`${server.label} ${given}. Give it as redis://:PASSWORD@HOST, or in RL_REDIS_PASSWORD.`);
  }
  const advice = /certificate/i.test(String(why))
    ? "Name the server as its certificate does, and a private authority's certificate with ?ca=FILE."
    : 'Check that the server runs there, and that the URL starts with rediss:// if, and only if, it uses TLS.';
  return new ServerError(`Cannot connect to ${server.label}: ${why}. ${advice}`);
}

/**
 * Opens a connection, or fails within 5 s. One that is lost later comes back by itself, and its commands fail in the
 * meantime. End it with `disconnect()`.
 *
 * @param overrides - For a client that wants its commands to wait instead, as BullMQ does.
 */
export async function connect(server: Server, overrides: RedisOptions = {}): Promise<Redis> {
  const redis = new Redis({
    ...server.options(),
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: RETRY_MS,
    retryStrategy: () => RETRY_MS,
    maxRetriesPerRequest: 0,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    ...(overrides as object),
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`it did not answer within ${CONNECT_MS / 1000} s`)), CONNECT_MS);
      // The listener stays: without one, ioredis prints every error.
      redis.on('error', reject);
      redis.connect().then(resolve, reject);
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    throw failureOf(server, error);
  } finally {
    clearTimeout(timer);
  }
}

/** Why a command failed, for a log. */
export function troubleOf(server: Server, error: unknown): string {
  const isRefusal = (error as Error).name === 'ReplyError';
  return isRefusal ? printable(server.explain(error)).replace(/\.$/, '') : 'the connection is lost';
}
