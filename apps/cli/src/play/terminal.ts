import { createInterface } from 'node:readline';
import { printable } from '../output.js';

/** Where a person reads and types. */
export interface Terminal {
  say(text: string): void;
  /** The next line, or undefined once there will be none. */
  ask(prompt: string): Promise<string | undefined>;
}

/** Standard input and output, until the signal comes or either of them is closed. */
export function standardTerminal(signal: AbortSignal): Terminal & Disposable {
  const { stdin, stdout } = process;
  // The terminal itself edits the line. In readline's raw mode, Ctrl-C could not stop a game that is stuck.
  const reader = createInterface({ input: stdin, terminal: false, crlfDelay: Infinity, signal });
  const lines = reader[Symbol.asyncIterator]();
  const close = (): void => reader.close();
  stdout.on('error', close);
  return {
    say: (text) => void stdout.write(`${text}\n`),
    async ask(prompt) {
      stdout.write(prompt);
      const { value, done } = await lines.next();
      const line = done || signal.aborted ? undefined : (value as string);
      if (line === undefined || !stdin.isTTY) stdout.write(`${printable(line ?? '')}\n`);
      return line;
    },
    [Symbol.dispose]: close,
  };
}
