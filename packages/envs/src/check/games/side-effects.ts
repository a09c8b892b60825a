import { unlessThrown } from './outside-state.js';
import { Playthrough } from './playthrough.js';
import { differingParts, nameParts, stateParts } from './state-parts.js';
import { findDeparture, type Transcript } from './transcript.js';

/** The functions that should only read the state. */
export type ReadingRule = 'observe' | 'isLegal' | 'score';

const CALLS: Record<ReadingRule, (game: Playthrough) => unknown> = {
  observe: (game) => game.observe(),
  isLegal: (game) => game.glance(),
  score: ({ probe: { referee }, state, player }) => referee.hasScores && referee.score(state, player),
};

/** The paths that the first call with any effect changes. */
function changedBy(rule: ReadingRule, { probe, seed, turns }: Transcript): string[] {
  const game = new Playthrough(probe, seed);
  for (const { move } of turns) {
    const before = stateParts(game.state);
    CALLS[rule](game);
    const changed = differingParts(before, stateParts(game.state));
    if (changed.length > 0) return changed;
    game.play(move);
  }
  return [];
}

/** Finds a function whose being called changes how the game goes. A cache that it fills does not. */
export function sideEffect(rule: ReadingRule, transcript: Transcript): string | undefined {
  const departure =
    findDeparture(transcript, { beforeObserve: CALLS[rule] }) ??
    (rule === 'observe' ? findDeparture(transcript, { skipsObserve: ({ turn }) => turn % 3 !== 2 }) : undefined);
  if (!departure) return undefined;
  const changed = unlessThrown(() => changedBy(rule, transcript)) ?? [];
  return (
    `${rule} changes ${nameParts(changed) || 'something that the rules read'}, so a game depends on how often it is ` +
    `called. Only step may change the state: have ${rule} work on a copy, or undo its change.`
  );
}
