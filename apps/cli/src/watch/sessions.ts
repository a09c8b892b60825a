import { UsageError } from '@rl/tensor';

/** A page uses at most three of a kind at once, and never says when it has been closed. */
const MOST = 12;

/** What pages have begun, by number. The one that has been idle for the longest makes room for a new one. */
export class Sessions<T extends { close(): unknown }> {
  private readonly open = new Map<number, T>();
  private count = 0;

  async add(session: T): Promise<number> {
    this.open.set(++this.count, session);
    const [[oldest, idle]] = this.open;
    if (this.open.size > MOST && this.open.delete(oldest)) await idle.close();
    return this.count;
  }

  find(id: unknown): T | undefined {
    const session = this.open.get(id as number);
    if (session && this.open.delete(id as number)) this.open.set(id as number, session);
    return session;
  }

  get(id: unknown): T {
    const session = this.find(id);
    if (!session) throw new UsageError('That game was closed to make room for newer ones. Begin another.');
    return session;
  }

  async close(): Promise<void> {
    for (const session of this.open.values()) await session.close();
    this.open.clear();
  }
}
