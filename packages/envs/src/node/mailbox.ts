import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';

/** Beyond this, what the event loop adds to a wait no longer matters. */
const BLOCK_MS = 2;
/** The event loop gets a turn at least this often, for timers, signals and output. */
const TURN_EVERY_MS = 50;

/** A counter in shared memory that senders raise, so that a receiver can block until there is mail. */
export const newBell = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));

/** Posts a message, and wakes a receiver that is blocked on `bell`. */
export function post(port: MessagePort, bell: Int32Array, message: unknown): void {
  port.postMessage(message);
  Atomics.add(bell, 0, 1);
  Atomics.notify(bell, 0);
}

/** Listens to some ports, and returns the `poll` of a transport's end. */
export function listen<T>(
  ports: readonly MessagePort[],
  bell: Int32Array,
  receive: (port: number, message: T) => void,
): (patient: boolean) => boolean {
  let turnedAt = performance.now();
  ports.forEach((port, i) =>
    port.on('message', (message: T) => {
      turnedAt = performance.now();
      receive(i, message);
    }),
  );
  const drain = (): boolean => {
    let found = false;
    for (let i = 0; i < ports.length; i++) {
      for (let mail; (mail = receiveMessageOnPort(ports[i])); found = true) receive(i, mail.message);
    }
    return found;
  };
  return (patient) => {
    if (!patient) return drain();
    if (performance.now() - turnedAt > TURN_EVERY_MS) return false;
    const rung = Atomics.load(bell, 0);
    return drain() || (Atomics.wait(bell, 0, rung, BLOCK_MS) !== 'timed-out' && (drain() || true));
  };
}
