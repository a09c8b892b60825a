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
  /** Whether the browser took the latest write. One that it refused lasts only as long as the page. */
  onWrite(isStored: boolean): void;
}

/** The user's games. They are in `localStorage`, whose writes are done before a reload can interrupt them. */
export class Drafts {
  private readonly drafts = new Map<number, Draft>();
  /** The number of the draft that was open when the page was last used. */
  readonly lastOpen?: number;

  constructor(private readonly listener: DraftsListener) {
    try {
      for (const key of Object.keys(localStorage)) this.read(key, localStorage.getItem(key));
      this.lastOpen = Number(localStorage.getItem(LAST_OPEN));
    } catch {
      // A browser may forbid storage. The user hears of that at the first edit.
    }
    addEventListener('storage', ({ key, newValue }) => {
      if (!key?.startsWith(PREFIX)) return;
      this.read(key, newValue);
      listener.onChange();
    });
  }

  /** Oldest first. */
  all(): Draft[] {
    return [...this.drafts.values()].sort((a, b) => a.number - b.number);
  }

  get(number: number | undefined): Draft | undefined {
    return number === undefined ? undefined : this.drafts.get(number);
  }

  add(draft: Omit<Draft, 'number'>): Draft {
    return this.put({ ...draft, number: Math.max(0, ...this.drafts.keys()) + 1 });
  }

  put(draft: Draft): Draft {
    this.drafts.set(draft.number, draft);
    this.listener.onWrite(write(PREFIX + draft.number, JSON.stringify(draft)));
    return draft;
  }

  delete({ number }: Draft): void {
    this.drafts.delete(number);
    write(PREFIX + number, undefined);
  }

  /** Records which draft is open, or that none is. */
  markOpen(draft: Draft | undefined): void {
    write(LAST_OPEN, draft && String(draft.number));
  }

  private read(key: string, text: string | null): void {
    if (!key.startsWith(PREFIX)) return;
    const number = Number(key.slice(PREFIX.length));
    if (text === null) this.drafts.delete(number);
    else this.drafts.set(number, JSON.parse(text));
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
