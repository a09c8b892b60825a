/* What the page and the sandbox have in common. All of it is plain data, which IndexedDB can store. */

/** What to run. A built-in task is the module `export default builtInEnv(id)`. */
export interface Game {
  /** The TypeScript of a module, as `rl train ./game.ts` takes it. */
  readonly source: string;
}

/** Something that is wrong with a game, or that stopped its run. */
export interface Problem {
  /** The cause and, where it is known, the fix. */
  readonly message: string;
  /** In the game's source, from 1. Only if the problem has a place there. */
  readonly line?: number;
}

/** What a game says of itself. */
export interface GameFacts {
  readonly id?: string;
  /** The specs, as `rl check-env` prints them. */
  readonly observation: string;
  readonly action: string;
  readonly maxSteps?: number;
  /** Only for a game of `defineGame`. Its policy.js also has `createPlayer`. */
  readonly players?: number;
  /** Only for one of `defineAgentsEnv`: the names of its groups. */
  readonly groups?: readonly string[];
}

/** What `rl check-env` finds. A game with no errors is ready to train on. */
export interface Check {
  /** Only if the game loaded. */
  readonly facts?: GameFacts;
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
  /** Only if random play ended an episode. */
  readonly randomPlay?: { readonly episodes: number; readonly returnMean: number };
}

/** What decides a run. Whatever is left out is chosen as `rl train` chooses it. */
export interface RunSettings {
  readonly seed: number;
  /** As `algorithmNamed` takes them. */
  readonly algorithm?: { readonly name: string; readonly options?: Readonly<Record<string, unknown>> };
  readonly steps?: number;
  readonly selfPlay?: { readonly randomGames?: number };
}

/** What a run has settled before its first step. */
export interface RunPlan {
  readonly algorithm: string;
  /** The workers that play beside the one that learns. */
  readonly workers: number;
  /** A sentence or two for each choice that the run made. */
  readonly reasons: readonly string[];
}

/** Where a run stands. */
export interface RunProgress {
  readonly steps: number;
  /** Where it is now expected to end. */
  readonly totalSteps: number;
  readonly episodes: number;
  readonly seconds: number;
  /** The mean return of the last 20 episodes, once one has ended. */
  readonly recentReturn?: number;
}

/** An entry of the run's log, with the keys of log.jsonl: `steps`, `recentReturn`, `rating`, `loss.actor` and so on. */
export type LogRow = Readonly<Record<string, number>> & { readonly steps: number };

/** A trained policy. Only the sandbox reads it: give it to `Sandbox.episode` or to `exportPolicy`. */
export type SealedPolicy = Uint8Array<ArrayBuffer>;

/** How a run went. */
export interface RunResult {
  readonly policy: SealedPolicy;
  /** Of the final evaluation, which had `episodes` episodes. */
  readonly returnMean: number;
  readonly returnStd: number;
  readonly episodes: number;
  readonly randomReturnMean?: number;
  /** Only for a game that can be won: how those episodes ended, against random players. */
  readonly games?: { readonly wins: number; readonly draws: number; readonly losses: number };
  readonly steps: number;
  readonly trainSeconds: number;
  readonly weightsSha256: string;
  /** What held the run back, in the order to read. */
  readonly advice: readonly { readonly kind: string; readonly message: string }[];
}

/** Hears of a run while it lasts. */
export interface RunListener {
  /** Once, before the first step. */
  onPlan?(plan: RunPlan): void;
  /** About ten times a second. */
  onProgress?(progress: RunProgress): void;
  /** Some 200 times in a run. */
  onRow?(row: LogRow): void;
  /** The policy as it is now: about once a second, and when the run pauses. */
  onPolicy?(policy: SealedPolicy, steps: number): void;
}

/** A run in progress, in a sandbox of its own. */
export interface Training {
  /** Rejects with a `GameError` if the run fails, and with an `AbortError` once it is stopped. */
  readonly result: Promise<RunResult>;
  pause(): void;
  resume(): void;
  /** Ends the run at once, whatever the game is doing. The listener hears nothing more. */
  stop(): void;
}

/** The two files of `rl export`. */
export interface PolicyFiles {
  /** policy.js */
  readonly module: string;
  /** policy.d.ts */
  readonly declarations: string;
}
