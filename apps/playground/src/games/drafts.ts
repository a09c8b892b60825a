/** A game of the user's. */
export interface Draft {
  /** From 1. No other draft in this browser has it. */
  readonly number: number;
  readonly source: string;
  /** Whether it came from a link, and the user has not yet run it. */
  readonly isFromLink?: boolean;
}

/** Each draft has a key of its own, so that two tabs do not overwrite each other's. */
const PREFIX = 'rl-playground:draft:';
const LAST_OPEN = 'rl-playground:last-open';

/** What a {@link Drafts} tells its owner. */
export interface DraftsListener {
  /** Another tab has written or deleted a draft. */
  onChange(): void;
  /** {@link Drafts.areStored} may have changed. */
  onWrite(): void;
}

/** The user's games. They are in `localStorage`, whose writes are done before a reload can interrupt them. */
export class Drafts {
  private readonly drafts = new Map<number, Draft>();
  /** The numbers of those whose latest write the browser refused. */
  private readonly refused = new Set<number>();
  /** The number of the draft that was open when the page was last used. */
  readonly lastOpen: number;

  constructor(private readonly listener: DraftsListener) {
    const stored = storedEntries();
    for (const [key, text] of stored) this.read(key, text);
    this.lastOpen = Number(stored.get(LAST_OPEN));
    addEventListener('storage', ({ key, newValue }) => {
      if (!key?.startsWith(PREFIX)) return;
      this.read(key, newValue);
      listener.onChange();
    });
  }

  /** Whether a reload would find them all. One that the browser has refused lasts only as long as the page. */
  get areStored(): boolean {
    return this.refused.size === 0;
  }

  /** Oldest first. */
  all(): Draft[] {
    return [...this.drafts.values()].sort((a, b) => a.number - b.number);
  }

  get(number: number | undefined): Draft | undefined {
    return number === undefined ? undefined : this.drafts.get(number);
  }

  add(draft: Omit<Draft, 'number'>): Draft {
    const stored = storedEntries();
    let number = Math.max(0, ...this.drafts.keys()) + 1;
    // News of another tab's draft may still be on its way.
    while (stored.has(PREFIX + number)) number++;
    return this.put({ ...draft, number });
  }

  put(draft: Draft): Draft {
    this.drafts.set(draft.number, draft);
    if (write(PREFIX + draft.number, JSON.stringify(draft))) this.refused.delete(draft.number);
    else this.refused.add(draft.number);
    this.listener.onWrite();
    return draft;
  }

  delete({ number }: Draft): void {
    this.drafts.delete(number);
    this.refused.delete(number);
    write(PREFIX + number, undefined);
    this.listener.onWrite();
  }

  /** Records which draft is open, or that none is. */
  markOpen(draft: Draft | undefined): void {
    write(LAST_OPEN, draft && String(draft.number));
  }

  private read(key: string, text: string | null): void {
    if (!key.startsWith(PREFIX)) return;
    const number = Number(key.slice(PREFIX.length));
    const draft = parseDraft(number, text);
    if (draft) this.drafts.set(number, draft);
    else this.drafts.delete(number);
    if (this.refused.delete(number)) this.listener.onWrite();
  }
}

/** A browser may forbid storage. The user hears of that at the first edit. */
function storedEntries(): Map<string, string> {
  try {
    return new Map(Object.entries(localStorage));
  } catch {
    return new Map();
  }
}

function parseDraft(number: number, text: string | null): Draft | undefined {
  try {
    const { source, isFromLink } = JSON.parse(text ?? '{}');
    return typeof source === 'string' ? { number, source, isFromLink } : undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, text: string | undefined): boolean {
  try {
    if (text === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

/** Such as `Snake-v0 (draft 2)`. The name is the `id` in the code, which is read without running it. */
export function draftTitle({ number, source }: Draft): string {
  const id = /\b(?:id: *|builtInEnv\()(['"])((?:\\.|[^\\\n]){1,40}?)\1/.exec(source)?.[2].replace(/\\(.)/g, '$1');
  return id === undefined ? `Draft ${number}` : `${id} (draft ${number})`;
}
