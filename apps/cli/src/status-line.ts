/** Where a long command says how far it is. */
export interface StatusLine {
  /** Whether each text replaces the last, as on a terminal. Elsewhere it is a line of its own. */
  readonly isRedrawn: boolean;
  show(text: string): void;
  /** Takes the last text away. */
  clear(): void;
  /** Leaves the last text standing. */
  keep(): void;
}

/** A line on standard error. */
export async function statusLine(): Promise<StatusLine> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb')
    return { isRedrawn: false, show: (text) => console.error(text), clear() {}, keep() {} };
  const { createLogUpdate } = await import('log-update');
  const draw = createLogUpdate(process.stderr, { showCursor: true });
  return { isRedrawn: true, show: draw, clear: draw.clear, keep: draw.done };
}
