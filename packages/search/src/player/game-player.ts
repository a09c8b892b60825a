import { loadProgram, type CompiledRuntimeName } from '@rl/compiler';
import { checkedLater, hiddenInformation } from '@rl/envs/internal';
import { option, parseOptions, schema, UsageError, type Spec } from '@rl/tensor';
import { formatPath, formatShape, isRecord, isSpec, leafSpecs } from '@rl/tensor/internal';
import { networkEvaluator } from '../evaluators/network.js';
import { randomPlayouts } from '../evaluators/playouts.js';
import { GAME, refereeFor, type Game } from '../game.js';
import { USUAL_DISCOUNT } from '../tree-search.js';
import { actingPlayer, checkNoSearch } from './acting-player.js';
import { trainedGame, type GamePolicy } from './game-policy.js';
import { checkSameGame, PLAYER_OPTIONS, playerSettings, type Player, type PlayerOptions } from './player.js';
import { programActors } from './program-actors.js';
import { searchingPlayer } from './searching-player.js';

/** Options of {@link gamePlayer}. The `seed` is 0 by default. */
export interface GamePlayerOptions extends PlayerOptions {
  readonly game: Game;
  /**
   * Without one, the player searches with random playouts, and refuses a game that hides something. One that was trained
   * without search never searches.
   */
  readonly policy?: GamePolicy;
  /** What runs the policy. Default `auto`, the fastest that works. */
  readonly runtime?: CompiledRuntimeName | 'auto';
}

/** A player that may hold a compiled network. */
export interface GamePlayer<S = object> extends Player<S>, Disposable {
  /** Frees the network. It may be called twice. */
  close(): void;
}

const WHERE = 'gamePlayer';

/** One random game says little, so its result counts less than a network's value. This plays about as well as UCT. */
const PLAYOUT_UNIT = 4;
/** Nothing tells the size of a score beforehand, so the spread of the values at each node stands for it. */
const UNKNOWN_UNIT = 1e-8;

const POLICY = schema.custom<GamePolicy>(
  (policy) => isRecord(policy) && isSpec(policy.observation) && isSpec(policy.action) && isRecord(policy.program),
  'a policy, such as agent.policy',
);

const OPTIONS = {
  game: GAME,
  policy: schema.optional(POLICY),
  runtime: option(checkedLater<'auto'>(), 'auto'),
  ...Object.fromEntries(PLAYER_OPTIONS.map((name) => [name, checkedLater()])),
};

const describeShapes = (view: Spec): string =>
  leafSpecs(view, ['view'])
    .map(([path, { shape }]) => `${formatPath(path)} ${formatShape(shape)}`)
    .sort()
    .join(', ');

function checkFits(policy: GamePolicy, game: { view: Spec; moves: number; players: number }): void {
  const trained = trainedGame(policy);
  if (!trained) throw new UsageError(`${WHERE}: the policy was not trained on a game, or saw it through transforms.`);
  checkSameGame(WHERE, game, trained);
  const [shown, wanted] = [game.view, trained.view].map(describeShapes);
  if (shown === wanted) return;
  throw new UsageError(`${WHERE}: the game shows ${shown}, but the policy was trained on ${wanted}.`);
}

/** The games that hide nothing. It takes some random play to find that out. */
const openGames = new WeakSet<Game>();

function checkOpen(game: Game): void {
  const secret = openGames.has(game) ? undefined : hiddenInformation(game);
  if (secret !== undefined) throw new UsageError(`${WHERE}: without a policy, the player searches. ${secret}`);
  openGames.add(game);
}

const closing = <S>(player: Player<S>, close: () => void): GamePlayer<S> => ({
  ...player,
  close,
  [Symbol.dispose]: close,
});

/**
 * A bot for a game. It is the code behind `createPlayer` of the JavaScript export, on a compiled network.
 *
 * @example
 * using bot = gamePlayer({ game, policy: agent.policy, level: 'medium' });
 * const move = bot.move(state, 0);
 */
export function gamePlayer<S extends object = object>(options: GamePlayerOptions): GamePlayer<S> {
  const { game, policy, runtime } = parseOptions(WHERE, OPTIONS, options);
  const { simulations, milliseconds, level, seed } = options;
  const settings = playerSettings(WHERE, { simulations, milliseconds, level, seed }, 0);
  const referee = refereeFor<S>(game);
  if (!policy) {
    checkOpen(game);
    const scales = { discount: USUAL_DISCOUNT, unit: referee.hasScores ? UNKNOWN_UNIT : PLAYOUT_UNIT };
    return closing(searchingPlayer(referee, randomPlayouts(game), scales, settings), () => {});
  }

  const sizes = { view: game.rules!.observation, moves: referee.moves, players: referee.players };
  checkFits(policy, sizes);
  const { program, search } = policy;
  if (search) {
    const evaluate = networkEvaluator<S>({ game, program, runtime });
    return closing(searchingPlayer(referee, evaluate, search, settings), evaluate.close);
  }
  checkNoSearch(WHERE, settings);
  const loaded = loadProgram(program, { runtime });
  return closing(actingPlayer(referee, programActors(program, loaded, sizes), settings), loaded.close);
}
