import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import type { RedisOptions } from 'ioredis';

const FORM = 'redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS';
const ESCAPING = 'In a password, write % / ? # as %25 %2F %3F %23, or give it in RL_REDIS_PASSWORD.';
const TLS_FILES = ['ca', 'cert', 'key'];
const DEFAULT_PORT = 6379;

/** A Redis or Valkey server, and how to log in to it. */
export interface Server {
  /** Its URL without a user, a password or parameters: what a log may show. */
  readonly label: string;
  /** For ioredis. They hold the password. */
  options(): RedisOptions;
  /** The message of an error, without the password. The error itself may hold a command's arguments: never show it. */
  explain(error: unknown): string;
}

/** No part of a URL that cannot be read is repeated, since any part might be the password. */
function refuse(problem: string): never {
  throw new UsageError(`The server's URL ${problem}. Write ${FORM}. ${ESCAPING}`);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return refuse('has a % that starts no escape');
  }
}

function tlsOptions(host: string, files: URLSearchParams): ConnectionOptions {
  const contents = [...files].map(([name, path]) => {
    try {
      return [name, readFileSync(path)];
    } catch (error) {
      throw new UsageError(`Cannot read the file that the server's URL gives as ${name}: ${messageOf(error)}`);
    }
  });
  return { ...Object.fromEntries(contents), ...(isIP(host) === 0 && { servername: host }) };
}

/**
 * Reads `redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]`. With `rediss://`, the parameters `ca`, `cert` and `key` name
 * PEM files. Without a password in the URL, the variable `RL_REDIS_PASSWORD` gives it.
 */
export function serverAt(url: string): Server {
  if (typeof url !== 'string' || !/^rediss?:\/\//i.test(url)) refuse('does not start with redis:// or rediss://');
  if (!URL.canParse(url)) refuse('cannot be read');
  const parts = new URL(url);
  const { protocol, hostname, port, pathname, searchParams, hash } = parts;
  if (hostname === '') refuse('names no host');
  if (hash !== '' || !/^(\/\d*)?$/.test(pathname)) refuse('has more than a database number after its host');
  const isSecure = protocol === 'rediss:';
  if ([...searchParams.keys()].some((name) => !isSecure || !TLS_FILES.includes(name))) {
    refuse(`has an unknown parameter: only rediss:// takes any, namely ${TLS_FILES.join(', ')}`);
  }
  const username = decoded(parts.username) || undefined;
  const password = decoded(parts.password) || process.env.RL_REDIS_PASSWORD || undefined;
  if (username && !password) refuse('has a user but no password; a password alone follows a colon');

  const host = hostname.replace(/^\[|\]$/g, '');
  const address = { host, port: Number(port || DEFAULT_PORT), db: Number(pathname.slice(1)) };
  const tls = isSecure ? tlsOptions(host, searchParams) : undefined;
  return {
    label: `${protocol}//${hostname}:${address.port}${address.db > 0 ? `/${address.db}` : ''}`,
    // With notifications, a server could send the client and its password on to another host.
    options: () => ({ ...address, username, password, tls, protocol: 2, maintNotifications: 'disabled' }),
    explain: (error) => (password ? messageOf(error).replaceAll(password, '***') : messageOf(error)),
  };
}
