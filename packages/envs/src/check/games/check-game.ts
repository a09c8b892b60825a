import { UsageError } from '@rl/tensor';
import { Ambient } from './ambient.js';
import { uncopyable } from './copying.js';
import { endlessness } from './ending.js';
import { GameProbe, type CheckedGame } from './game-probe.js';
import {
  dependsOnAmbient,
  disturbedBetweenMoves,
  disturbedWithinMoves,
  unrepeatable,
  type Sample,
} from './outside-state.js';
import { Playthrough } from './playthrough.js';
import { sideEffect } from './side-effects.js';
import { differingParts, stateParts } from './state-parts.js';
import { transcribe } from './transcript.js';

/** The games to check: as many as the work allows, each up to so many moves. */
const EFFORT = { games: 24, moves: 300, work: 40_000 };

/** Something that is wrong with a game's rules. */
export interface GameFault {
  /** The function or the part of the state, the cause, and the fix. */
  readonly message: string;
  /**
   * - `broken`: no algorithm learns the game as it was meant.
   * - `mistaken`: against the contract, but a run without search either bears it or reports it itself.
   * - `unsearchable`: only search is hindered.
   */
  readonly kind: 'broken' | 'mistaken' | 'unsearchable';
}

type Check = (sample: Sample, ambient: Ambient) => string | undefined;

/** Each may assume that those before it have passed. The first that fails is the cause of what the others would find. */
const CHECKS: readonly (readonly [GameFault['kind'], Check])[] = [
  ['broken', unrepeatable],
  ['broken', disturbedBetweenMoves],
  ['broken', (sample) => sideEffect('isLegal', sample)],
  ['broken', (sample) => sideEffect('score', sample)],
  ['mistaken', dependsOnAmbient],
  ['unsearchable', disturbedWithinMoves],
  ['unsearchable', (sample) => sideEffect('observe', sample)],
  ['unsearchable', uncopyable],
];

function takeSample(probe: GameProbe, seed: number): Sample {
  const game = new Playthrough(probe, seed);
  const start = stateParts(game.state);
  const transcript = transcribe(game, EFFORT.moves);
  const end = stateParts(game.state);
  probe.work += end.size / 8;
  return { ...transcript, changed: differingParts(start, end) };
}

/** The fault that comes first in {@link CHECKS}, of those that any game shows. */
function replayFault(probe: GameProbe, ambient: Ambient, forSearch: boolean): GameFault | undefined {
  let checks = CHECKS.filter(([kind]) => forSearch || kind === 'broken');
  let fault: GameFault | undefined;
  let failure: string | undefined;
  for (let seed = 0; seed < EFFORT.games && probe.work < EFFORT.work; seed++) {
    const sample = takeSample(probe, seed);
    failure ??= sample.failure;
    for (const [index, [kind, check]] of checks.entries()) {
      const message = check(sample, ambient);
      if (message === undefined) continue;
      fault = { kind, message };
      if (kind === 'broken') return fault;
      checks = checks.slice(0, index);
      break;
    }
  }
  return failure === undefined ? fault : { kind: 'mistaken', message: failure };
}

/** The gravest fault that random games show. Without `forSearch`, it looks only for those that break every run. */
export function gameFault(game: CheckedGame, forSearch: boolean): GameFault | undefined {
  const probe = new GameProbe(game);
  const ambient = new Ambient(probe);
  try {
    const fault = ambient.during(() => replayFault(probe, ambient, forSearch));
    if (fault?.kind === 'broken') return fault;
    const endless = endlessness(probe);
    if (endless?.isTotal) return { kind: 'broken', message: endless.message };
    return fault ?? (endless && { kind: 'unsearchable', message: endless.message });
  } catch (error) {
    return { kind: 'mistaken', message: probe.describeFailure(error) };
  }
}

/**
 * Plays random games, and throws a `UsageError` that names what is wrong with the rules. A run without search gets only
 * the faults that would spoil it unnoticed.
 */
export function checkGame(game: CheckedGame, { forSearch }: { readonly forSearch: boolean }): void {
  const fault = gameFault(game, forSearch);
  if (fault && (forSearch || fault.kind === 'broken')) throw new UsageError(fault.message);
}
