import { defineEnv, type ActionOf, type DefineEnvOptions, type Env, type EnvDefinition } from '@rl/envs';
import { option, parseOptions, schema, UsageError, type Spec } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import * as bigFish from './held-out/big-fish.js';
import * as blocks from './held-out/blocks.js';
import * as crate from './held-out/crate.js';
import * as echo from './held-out/echo.js';
import * as muncher from './held-out/muncher.js';
import * as rally from './held-out/rally.js';
import * as asterix from './minatar/asterix.js';
import * as breakout from './minatar/breakout.js';
import * as freeway from './minatar/freeway.js';
import * as spaceInvaders from './minatar/space-invaders.js';
import { withStickyActions } from './minatar/sticky-actions.js';
import * as forager from './tuning/forager.js';
import * as heist from './tuning/heist.js';
import * as mines from './tuning/mines.js';
import * as signpost from './tuning/signpost.js';

/** What a game asks of a learner. */
export type GameKind = 'board' | 'cell actions' | 'list' | 'raw units' | 'rare rewards' | 'memory';

/** The library's defaults are tuned on the `tuning` games, and only measured on the `held-out` ones. */
export type GameGroup = 'tuning' | 'held-out';

/** An entry of {@link GAMES}. */
export interface GameListing {
  readonly id: string;
  /** The game, in one line. */
  readonly description: string;
  readonly kind: GameKind;
  readonly group: GameGroup;
  readonly observation: Spec;
  readonly action: Spec;
  /** The default time limit. */
  readonly maxSteps: number;
  /** The environment, which workers can open too. */
  readonly definition: EnvDefinition<Spec, Spec, Env>;
  /** What the game gives to `defineEnv`. */
  readonly rules: DefineEnvOptions<Spec, Spec, object>;
  /** A casual player's action in a state of `rules`. It uses nothing that the observations so far have not shown. */
  scripted(state: object): ActionOf<Spec>;
}

interface GameModule extends Pick<GameListing, 'rules' | 'scripted'> {
  readonly default: GameListing['definition'];
}

const sourceFor = (options: object) => ({ module: import.meta.url, export: 'reopenGame', options });

function listing(group: GameGroup, kind: GameKind, game: GameModule, description: string): GameListing {
  const { rules, scripted } = game;
  const { id, observation, action, maxSteps } = rules as Required<typeof rules>;
  const definition = { ...game.default, source: sourceFor({ id }) };
  return { id, description, kind, group, observation, action, maxSteps, definition, rules, scripted };
}

const MINATAR = [
  listing('tuning', 'board', breakout, 'Bounce a ball into a wall of bricks'),
  listing('tuning', 'board', asterix, 'Collect gold and avoid enemies, which come ever faster'),
  listing('tuning', 'board', freeway, 'Take a chicken across eight lanes of traffic'),
  listing('tuning', 'board', spaceInvaders, 'Shoot waves of aliens and dodge their bombs'),
];

/** Every game of the suite. */
export const GAMES: readonly GameListing[] = [
  ...MINATAR,
  listing('tuning', 'cell actions', mines, 'Open every cell that hides no mine'),
  listing('tuning', 'list', forager, 'Collect coins among bouncing wasps'),
  listing('tuning', 'memory', signpost, 'Turn as a sign said at the start of a corridor'),
  listing('tuning', 'rare rewards', heist, 'Fetch a gem through three rooms and bring it back'),
  listing('held-out', 'board', muncher, 'Eat the dots of a maze while two ghosts give chase'),
  listing('held-out', 'cell actions', blocks, 'Place pieces to fill rows and columns'),
  listing('held-out', 'list', bigFish, 'Eat smaller fish and avoid larger ones'),
  listing('held-out', 'raw units', rally, 'Drive fast along a winding road'),
  listing('held-out', 'rare rewards', crate, 'Push a crate onto its mark'),
  listing('held-out', 'memory', echo, 'Repeat tunes on four pads'),
];

/** Options of {@link gameEnv}. */
export interface GameEnvOptions {
  /** Replaces the game's own time limit. */
  readonly maxSteps?: number;
  /** Only for MinAtar: the probability that the last action is repeated in place of the chosen one. Default 0. */
  readonly stickyActions?: number;
}

const OPTIONS = {
  maxSteps: option(schema.orNull(schema.count), null),
  stickyActions: option(schema.number({ min: 0, max: 1 }), 0),
};

/** The definition of one of the {@link GAMES}. An unknown id is an error that names the nearest. */
export function gameEnv(id: string, options: GameEnvOptions = {}): EnvDefinition<Spec, Spec, Env> {
  const settings = parseOptions('gameEnv', OPTIONS, options);
  const { stickyActions } = settings;
  const game = GAMES.find((listed) => listed.id === id);
  if (game === undefined) {
    const ids = GAMES.map((listed) => listed.id);
    throw new UsageError(unknownName('game', String(id), ids));
  }
  if (stickyActions > 0 && !MINATAR.includes(game)) {
    throw new UsageError(`gameEnv: only the MinAtar games have stickyActions; leave it out for ${id}.`);
  }
  const definition = stickyActions > 0 ? defineEnv(withStickyActions(game.rules, stickyActions)) : game.definition;
  const maxSteps = settings.maxSteps ?? definition.maxSteps;
  return { ...definition, maxSteps, source: sourceFor({ id, maxSteps, stickyActions }) };
}

/** The `source` of a game. */
export function reopenGame({ id, ...options }: GameEnvOptions & { readonly id: string }): EnvDefinition {
  return gameEnv(id, options);
}
