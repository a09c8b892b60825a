import type { GameRules } from '@rl/envs';
import { Referee } from '@rl/envs/internal';
import { Rng, UsageError } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';
import type { Evaluator } from '../core/evaluator.js';
import { actingPlayer, checkNoSearch, type Actor } from './acting-player.js';
import type { ValueScales } from './game-policy.js';
import { checkSameGame, playerSettings, type Player, type PlayerOptions, type TrainedGame } from './player.js';
import { searchingPlayer } from './searching-player.js';

/* The build bundles this file, with all that it imports, into `PLAYER_SOURCE`. */

/** An exported network that was trained with search. */
interface SearchNetwork extends ValueScales {
  /** Fills `logits`, and `values`: the mover's, and then those of the players after it. */
  readonly evaluate: (observation: Parameters<Actor['act']>[0]) => void;
  readonly logits: Float32Array;
  readonly values: Float32Array;
}

/** What an exported module tells its player. */
type Exported = TrainedGame & {
  /** What `observe` may fill. */
  readonly out: unknown;
  readonly defaultSeed: number;
} & ({ readonly network: SearchNetwork } | { readonly createPolicy: (options: { readonly seed: number }) => Actor });

const WHERE = 'createPlayer';

/** The rules themselves, or those of a game's definition. */
function plainRules(given: unknown): GameRules {
  const rules = isRecord(given) && isRecord(given.rules) ? given.rules : given;
  const missing = ['observe', 'step', 'reset'].find((name) => !isRecord(rules) || typeof rules[name] !== 'function');
  if (missing === undefined) return rules as GameRules;
  throw new UsageError(`${WHERE}: the rules lack the function ${missing}. Give the object that defineGame was given.`);
}

function exportedEvaluator(referee: Referee, { evaluate, logits, values }: SearchNetwork): Evaluator {
  return (leaves) => {
    for (const leaf of leaves) {
      evaluate({ view: referee.observe(leaf.state, leaf.player), actionMask: leaf.actionMask });
      leaf.logits.set(logits);
      for (let i = 0; i < values.length; i++) leaf.values[(leaf.player + i) % values.length] = values[i];
    }
  };
}

const WARM_UP: PlayerOptions = { simulations: 200, seed: 0 };
let isWarm = false;

/** Searches a new game once, or the first move would take three times as long while the engine optimises the code. */
function warmUp(referee: Referee, network: SearchNetwork): void {
  if (isWarm) return;
  isWarm = true;
  const player = searchingPlayer(
    referee,
    exportedEvaluator(referee, network),
    network,
    playerSettings(WHERE, WARM_UP, 0),
  );
  player.analyze(referee.begin(new Rng(0)), 0);
}

/** `createPlayer` of an exported module. */
export function exportedPlayer(exported: Exported, rules: unknown, options: PlayerOptions = {}): Player {
  const referee = new Referee(plainRules(rules), exported.out);
  checkSameGame(WHERE, referee, exported);
  const settings = playerSettings(WHERE, options, exported.defaultSeed);
  if ('network' in exported) {
    const player = searchingPlayer(referee, exportedEvaluator(referee, exported.network), exported.network, settings);
    if (settings.level === 'full' && settings.simulations !== 0) warmUp(referee, exported.network);
    return player;
  }
  checkNoSearch(WHERE, settings);
  return actingPlayer(referee, exported.createPolicy, settings);
}
