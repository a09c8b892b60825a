import { once } from 'node:events';
import { oldestEnvCall, throwSite, unlessStuck, type PendingCall } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import { startWatchdog, type Watchdog } from './watchdog/start.js';

/** A signal stopped the command. */
export class Interrupted extends Error {
  constructor(
    readonly signal: string,
    outcome = 'nothing was saved.',
  ) {
    super(`Stopped by ${signal}; ${outcome}`);
  }
}

/** Once the watchdog has cut a call short, what was waiting for it has this long to save and close what it can. */
const AFTER_A_CUT_MS = 15_000;
/** A call of an environment that has taken so long is mentioned: while the command runs, and once it is stopped. */
const SLOW_CALL_MS = { running: 30_000, stopped: 1000 };
/** How long a timer or a socket that an environment has left open may keep a finished command alive. */
const LINGER_MS = 1000;

/** A signal goes to the last of these. */
const scopes: AbortController[] = [];
let watchdog: Watchdog | undefined;
let mentioned: PendingCall | undefined;

function mentionSlowCall(milliseconds: number): void {
  const call = oldestEnvCall();
  if (!call || call === mentioned || performance.now() - call.since < milliseconds) return;
  mentioned = call;
  const seconds = Math.round((performance.now() - call.since) / 1000);
  console.error(
    `warning: The promise from ${call.name} of environment ${call.streamId} has not settled in ${seconds} s.`,
  );
}

/** An error in a callback, such as a timer's or a socket's, which no call of the environment was there to catch. */
class CallbackError extends UsageError {
  override name = 'EnvError';

  constructor(cause: unknown) {
    const site = throwSite(cause);
    super(`A callback threw "${messageOf(cause)}"${site === undefined ? '' : ` at ${site}`}.`, { cause });
  }
}

/** Runs `body` as the scope that SIGINT, SIGTERM and an uncaught error abort. */
async function inScope<T>(body: (signal: AbortSignal, watchdog: Watchdog) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (reason: Error): void => void (scopes.at(-1) === controller && controller.abort(reason));
  const stop = (name: string): void => abort(new Interrupted(name));
  const fail = (error: unknown): void => abort(new CallbackError(error));
  const reminder = setInterval(mentionSlowCall, SLOW_CALL_MS.running / 10, SLOW_CALL_MS.running).unref();
  scopes.push(controller);
  process.on('SIGINT', stop).on('SIGTERM', stop).on('uncaughtException', fail);
  const running = body(controller.signal, (watchdog ??= startWatchdog()));
  let hasSettled = false;
  try {
    return await unlessStuck(
      running.finally(() => (hasSettled = true)),
      "The environment's module",
    );
  } catch (error) {
    // A call that the watchdog has cut short never returns.
    throw controller.signal.aborted && !hasSettled ? controller.signal.reason : error;
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop).off('uncaughtException', fail);
    scopes.splice(scopes.indexOf(controller), 1);
    clearInterval(reminder);
    if (controller.signal.aborted) mentionSlowCall(SLOW_CALL_MS.stopped);
  }
}

/**
 * Runs `body` with a signal that aborts on the first SIGINT or SIGTERM, and lets it take its time to save. If the
 * environment's code then does not return, it is cut short. A second signal ends the process at once.
 */
export function interruptible<T>(body: (signal: AbortSignal) => Promise<T>): Promise<T> {
  return inScope((signal, { bePatient, cut }) => {
    bePatient();
    const givenUp = new Promise<never>((_, reject) => {
      void cut.then(() => setTimeout(() => reject(signal.reason), AFTER_A_CUT_MS).unref());
    });
    return Promise.race([body(signal), givenUp]);
  });
}

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resume) => stream.write('', resume));

/** Runs a command that gives an exit status, and ends the process. Outside {@link interruptible}, a signal ends it at once. */
export async function runToExit(command: () => Promise<number>): Promise<void> {
  let isAbandoned = false;
  try {
    process.exitCode = await inScope((signal) => {
      const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      return Promise.race([command(), stopped]);
    });
  } catch (error) {
    console.error(`error: ${messageOf(error)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
    isAbandoned = true;
  }
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  if (isAbandoned) process.exit();
  setTimeout(() => process.exit(), LINGER_MS).unref();
}

/** Waits for Ctrl-C, which is then no failure, or else for `ended`. */
export function untilStopped(ended = new Promise<unknown>(() => {})): Promise<void> {
  return interruptible(async (signal) => {
    await Promise.race([once(signal, 'abort'), ended]);
    if (!(signal.reason instanceof Interrupted)) signal.throwIfAborted();
  });
}
