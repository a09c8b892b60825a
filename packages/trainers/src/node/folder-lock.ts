import { createHash, randomInt } from 'node:crypto';
import fs from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '@rl/tensor';

/*
 * Whoever wants a folder makes an empty file `lock.MACHINE.PID.START.NONCE` in it, and only then looks for others. Of
 * two that come together at least one therefore sees the other, and the lock of a dead process can be deleted without
 * a race. A process on another machine or in another container cannot be asked whether it lives, so each holder also
 * touches its file.
 */

const NAME = /^lock\.(\w+)\.(\d+)\.(\d+)\.\d+$/;
const TOUCH_EVERY_MS = 1000;
const LEASE_MS = 20_000;
const TRIES = 5;

/** A folder that this process alone may write. */
export interface FolderLock extends Disposable {
  /** False once it is released or taken over, as happens to a process that stalls while another machine wants it. */
  readonly isHeld: boolean;
  /** Throws unless it is held. Call it before each write. */
  check(): void;
  /** It may be called twice. */
  release(): void;
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

/** The same for processes that can see each other's numbers. */
function machine(): string {
  const boot = orEmpty(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'));
  const numbering = orEmpty(() => fs.readlinkSync('/proc/self/ns/pid'));
  return createHash('sha256').update([hostname(), boot, numbering].join()).digest('hex').slice(0, 12);
}

/** When a living process started, which tells it from a later one with its number; 0 where the system does not say. */
function startOf(pid: number): string | undefined {
  const stat = orEmpty(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (stat !== '') {
    // Fields 3 and 22 of proc_pid_stat(5). The name before them may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  }
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') return undefined;
  }
  return '0';
}

const sleep = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Watches a file until it is touched or its lease is over. */
function isTouched(path: string): boolean {
  const touchedAt = (): number | undefined => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const first = touchedAt() ?? 0;
  for (const end = Math.min(first, Date.now()) + LEASE_MS; Date.now() < end; sleep(100)) {
    const latest = touchedAt();
    if (latest !== first) return latest !== undefined;
  }
  return false;
}

/** Who else holds the folder, if anyone. It deletes the locks of the dead. */
function rivalIn(directory: string, own: string): { who: string; isNear: boolean } | undefined {
  for (const name of fs.readdirSync(directory)) {
    const [, where, pid, start] = NAME.exec(name) ?? [];
    if (where === undefined || name === own) continue;
    const isNear = where === machine();
    const isAlive = isNear ? [start, '0'].includes(startOf(Number(pid))!) : isTouched(join(directory, name));
    if (isAlive) return { who: `process ${pid}${isNear ? '' : ' of another machine or container'}`, isNear };
    fs.rmSync(join(directory, name), { force: true });
  }
  return undefined;
}

/**
 * Makes this process the only writer of an existing folder, or throws a `UsageError` that names the other one. The lock
 * of a process that has died is taken over: at once, or within 20 seconds if it ran on another machine.
 */
export function lockFolder(directory: string): FolderLock {
  const name = ['lock', machine(), process.pid, startOf(process.pid), randomInt(2 ** 32)].join('.');
  const path = resolve(directory, name);
  for (let tries = 1; ; tries++) {
    fs.writeFileSync(path, '', { flag: 'wx' });
    const rival = rivalIn(directory, name);
    if (!rival) break;
    fs.rmSync(path, { force: true });
    if (tries === TRIES || !rival.isNear)
      throw new UsageError(`${directory} is in use by ${rival.who}. Wait for it, or stop it.`);
    // The other may be stepping back too.
    sleep(randomInt(30));
  }
  // A lock that is gone is reported by `check`.
  const touching = setInterval(() => fs.utimes(path, new Date(), new Date(), () => {}), TOUCH_EVERY_MS).unref();
  const release = (): void => {
    clearInterval(touching);
    fs.rmSync(path, { force: true });
  };
  return {
    get isHeld() {
      return fs.existsSync(path);
    },
    check() {
      if (!this.isHeld) throw new UsageError(`${directory} is no longer reserved for this process.`);
    },
    release,
    [Symbol.dispose]: release,
  };
}
