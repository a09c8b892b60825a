import type { ObservationPainter, Picture, Replay, ReplayStep } from '@rl/envs/replay';
import type { AdviceItem } from '@rl/viewer';

/* What passes between the page and its server. The page asks for all of it, so a server without a page does nothing. */

/** The time from one call of `/run` to the next. */
export const POLL_MS = 1000;

/** One number of an action, which a person sets by choosing among a few values. */
export interface Control {
  /** Empty if the action is just this number. */
  readonly name: string;
  readonly options: readonly { readonly label: string; readonly value: number }[];
}

/** How a person can play a game alone. */
export interface SoloSetup {
  readonly controls: readonly Control[];
  /** Whether the game seems to wait for each move, as one with an action mask does. */
  readonly isTurnBased: boolean;
}

/** How a person can play against the bot. */
export interface MatchSetup {
  readonly players: number;
  readonly levels: readonly string[];
  /** In the order in which to show them. */
  readonly moves: readonly { readonly label: string; readonly value: number }[];
  /** Only if the first moves are the cells of a board, or its columns, which make one row. */
  readonly grid?: { readonly rows: number; readonly columns: number };
}

/** What the page is given as it loads. */
export interface Setup {
  /** It differs from that of an earlier server on the same port. */
  readonly serverId: string;
  readonly title: string;
  readonly directory: string;
  /** What serves this page again. */
  readonly command: string;
  readonly solo?: SoloSetup;
  readonly match?: MatchSetup;
}

/** Where the run stands. */
export interface RunState {
  readonly phase: 'training' | 'stopped' | 'failed' | 'finished';
  readonly algorithm: string;
  /** Only if the run's length is known. */
  readonly totalSteps?: number;
  readonly rows: readonly ({ readonly steps: number } & Readonly<Record<string, number | null>>)[];
  readonly randomReturn?: number;
  /** The result of the final evaluation, as a sentence. */
  readonly score?: string;
  readonly advice: readonly AdviceItem[];
  /** Why the run chose its settings. */
  readonly choices: readonly string[];
}

/** The next steps of an episode that the agent plays. */
export interface Stretch {
  readonly episode: number;
  readonly stepsPerSecond: number;
  readonly steps: readonly ReplayStep[];
  readonly isLast: boolean;
  /** Who played them, such as `the final policy`. */
  readonly playedBy: string;
}

/** The best and the worst of some episodes. */
export interface Extremes extends Record<'best' | 'worst', { readonly episode: number; readonly replay: Replay }> {
  /** Whether the run has finished, so that there will be no newer policy. */
  readonly isFinal: boolean;
  readonly episodes: number;
  readonly playedBy: string;
}

/** A step of one of the agent's episodes. Without an episode, the start of a new one. */
export interface Moment {
  readonly episode?: number;
  /** Whether it is the best or the worst. */
  readonly isExtreme?: boolean;
  readonly step?: number;
}

/** The file that holds what a person has played. */
export interface SavedPlay {
  readonly path: string;
  readonly steps: number;
  readonly episodes: number;
  /** What learns from it. */
  readonly command: string;
}

/** A moment of a game that a person plays alone. */
export interface SoloView {
  readonly game: number;
  readonly picture: Picture;
  readonly stepsPerSecond: number;
  readonly step: number;
  readonly return: number;
  /** Only for a single discrete action with a mask. */
  readonly legal?: readonly boolean[];
  readonly isOver: boolean;
}

/** A position in which it is the person's turn, or the game is over. */
export interface MatchView {
  readonly match: number;
  readonly playedBy: string;
  /** None if the game's own text shows it better. */
  readonly picture?: Picture;
  /** Where the moves' board lies in the picture. Of a game's own drawing, that is not known. */
  readonly board?: ObservationPainter['board'];
  readonly text: string;
  /** None once the game is over. */
  readonly legal: readonly number[];
  /** What has happened since the person's last choice, as sentences. */
  readonly news: readonly string[];
}

/** The server's calls, by their paths. */
export interface Calls {
  /** It leaves the state out if that still has the given version. */
  '/run'(request: { version?: string }): { serverId: string; version: string; state?: RunState };
  /** Goes on with an episode, or else begins one. */
  '/steps'(request: { episode?: number }): Stretch;
  '/extremes'(request: object): Extremes;
  /** Lets a person play on from there. */
  '/take-over'(request: Moment): SoloView;
  /** `options` has the index of an option for each control. */
  '/act'(request: { game: number; options: readonly number[] }): SoloView;
  /** Saves all that has been played. With `anew`, later play goes into another file. */
  '/save'(request: { anew?: boolean }): { saved?: SavedPlay };
  '/match'(request: { level: string; seat: number }): MatchView;
  '/move'(request: { match: number; choice: number | 'hint' | 'undo' }): MatchView;
}
