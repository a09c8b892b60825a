/* Episodes as plain data: JSON and postMessage carry them unchanged, and a page shows them without the game's code. */

/** One call to a canvas's context, or one assignment to it: `['fillRect', 0, 0, 40, 40]`, `['fillStyle', 'red']`. */
export type PictureCall = readonly [name: string, ...values: (number | string)[]];

/** What a drawing painted at one moment. `paintPicture` paints it again. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly calls: readonly PictureCall[];
}

/** One array of an observation or of an action. */
export interface NamedValues {
  /** Its keys, joined by dots. It is empty if the spec is a single array. */
  readonly name: string;
  readonly shape: readonly number[];
  /** In row-major order, to six digits. A large array has only its first ones, and one of over 4,096 has none. */
  readonly values: readonly number[];
}

/** What one agent did in a step, and why. A policy that cannot give one of the optional entries leaves it out. */
export interface Decision {
  /** Only among several agents: its group and number, such as `chasers 0`. */
  readonly agent?: string;
  /** In the environment's units. A single discrete action is `[{ name: '', shape: [], values: [2] }]`. */
  readonly action: readonly NamedValues[];
  /** For a single discrete action with a mask: whether each choice was legal. */
  readonly legal?: readonly boolean[];
  /** Of each discrete action. Q-learning gives all to its best action, and has `actionValues`. */
  readonly probabilities?: readonly number[];
  /** The discounted return that the critic expects after each discrete action. */
  readonly actionValues?: readonly number[];
  /** For a continuous action: the centre of the policy's distribution, for each number of `action`. */
  readonly mean?: readonly number[];
  /** Half the width of the range that holds the middle 68% of its draws: the standard deviation, away from the bounds. */
  readonly spread?: readonly number[];
  /** The discounted return that the critic expects from here. */
  readonly value?: number;
  /**
   * For an action of several parts, some of them discrete: one for each discrete element, with its probabilities, and one
   * for all floats, with their mean and spread. The decision itself then has none of those.
   */
  readonly parts?: readonly Pick<Decision, 'action' | 'probabilities' | 'mean' | 'spread'>[];
}

/** A moment of an episode, and the step that was taken from it. An episode of n steps has n + 1. */
export interface ReplayStep {
  /** The episode's steps before this moment. */
  readonly step: number;
  /** The sum of their rewards. */
  readonly return: number;
  readonly picture: Picture;
  readonly observation: readonly NamedValues[];
  /** One for each agent that acts. The episode's last moment has none. */
  readonly decisions: readonly Decision[];
  /** What those actions earned. The episode's last moment has none. */
  readonly reward?: number;
  /** Only on an episode's last moment. `truncated` is the environment's own time limit. */
  readonly ending?: 'terminated' | 'truncated';
  /** Only if the game's own drawing failed, so that the picture shows the observation: a sentence that says why. */
  readonly problem?: string;
}

/** One episode, or as much of it as the limits allow. */
export interface Replay {
  /** How many steps make a second of playback. */
  readonly stepsPerSecond: number;
  /** At least one. If the last has no `ending`, the recording stopped before the episode did. */
  readonly steps: readonly ReplayStep[];
  /** The sum of the recorded rewards. */
  readonly return: number;
}

/** The most that a replay may hold. The recorder keeps within these, and `checkReplay` refuses what does not. */
export const REPLAY_LIMITS = {
  /** A picture's width and height. */
  side: 4096,
  /** The calls of one picture. */
  calls: 20_000,
  /** The characters of a text, a colour or a name. */
  text: 300,
  /** The width and height of the pixels of an observation that is drawn as an image. */
  imageSide: 128,
  /** The arrays of one observation or action, and the agents of one step. */
  entries: 64,
  /** The numbers of one array. */
  values: 1024,
  /** The moments of one replay. */
  steps: 10_001,
  /** The `replaySize` of one replay, which is about its length as JSON. */
  size: 32_000_000,
} as const;
