import * as v from 'valibot';
import type { Command, Request } from './commands.js';
import { startEnclosure } from './enclosure.js';
import { GameError } from './errors.js';
import { REPORT, type RunEvent } from './reports.js';
import type { Problem } from './types.js';

interface Pending {
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/** Options of {@link Connection}. */
export interface ConnectionOptions {
  /** The game's source, in which problems have their lines. */
  readonly source?: string;
  onEvent?(event: RunEvent): void;
}

const unreadable = (): GameError => new GameError({ message: 'The game sent something that the page cannot read.' });

/** The page's end of one sandbox, which starts with the first command. Nothing passes it unchecked. */
export class Connection {
  private readonly life = new AbortController();
  private readonly pending = new Map<number, Pending>();
  private port?: MessagePort;
  private nextId = 0;

  constructor(private readonly options: ConnectionOptions = {}) {}

  /** @param read - Makes a clean copy of the answer, or throws. */
  async ask<Answer>(request: Request, read: (answer: unknown) => Answer): Promise<Answer> {
    this.life.signal.throwIfAborted();
    const id = this.nextId++;
    this.send({ ...request, id });
    const answer = await new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
    try {
      return read(answer);
    } catch {
      throw unreadable();
    }
  }

  send(command: Command): void {
    if (this.life.signal.aborted) return;
    this.port ??= startEnclosure(
      {
        onMessage: (data) => this.receive(data),
        onFault: (reason) => this.close(new GameError({ message: `The sandbox failed: ${reason.slice(0, 300)}.` })),
      },
      this.life.signal,
    );
    this.port.postMessage(command);
  }

  /** Ends the sandbox. Pending and later requests reject with the reason, which by default is an `AbortError`. */
  close(reason?: GameError): void {
    this.life.abort(reason);
    for (const { reject } of this.pending.values()) reject(this.life.signal.reason);
    this.pending.clear();
  }

  /** The problem without its line, unless the source has that line. */
  located({ message, line = 0 }: Problem): Problem {
    const lines = this.options.source?.split('\n').length ?? 0;
    return line >= 1 && line <= lines ? { message, line } : { message };
  }

  private receive(data: unknown): void {
    if (this.life.signal.aborted) return;
    const { success, output: report } = v.safeParse(REPORT, data, { abortEarly: true });
    if (!success) return this.close(unreadable());
    if (report.kind === 'event') return this.options.onEvent?.(report.event);
    if (report.kind === 'crash') return this.close(new GameError(this.located(report.problem)));
    const pending = this.pending.get(report.id);
    this.pending.delete(report.id);
    if (report.kind === 'answer') pending?.resolve(report.answer);
    else pending?.reject(new GameError(this.located(report.problem)));
  }
}
