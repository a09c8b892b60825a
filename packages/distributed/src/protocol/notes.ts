import { hostname } from 'node:os';
import type { Redis } from 'ioredis';
import { printable } from '../printable.js';
import { KEPT_NOTES } from './keys.js';

/** Adds a worker's line to the list that a learner or a sweep logs. It never rejects: a note may be lost. */
export async function leaveNote(redis: Redis, key: string, message: string, leaseMs: number): Promise<void> {
  const note = `The worker ${process.pid} on ${hostname()} ${printable(message)}`;
  const commands = redis.pipeline().rpush(key, note).ltrim(key, -KEPT_NOTES, -1).pexpire(key, leaseMs);
  await commands.exec().catch(() => {});
}
