import { messageOf } from '@rl/tensor/internal';
import { unlessThrown, type Sample } from './outside-state.js';
import type { Playthrough } from './playthrough.js';
import { differingParts, isObject, nameParts, sharedParts, stateParts } from './state-parts.js';
import { findDeparture, replay, type Departure } from './transcript.js';

/** As in a search, the game goes on in a copy, while the original and a second copy go other ways. */
function continueInCopy(game: Playthrough, move: number): void {
  const kept = game.branch();
  const spare = game.branch();
  const original = game.branch(game.state);
  game.state = kept.state;
  unlessThrown(() => {
    original.play(move);
    original.playRandomly(1);
    spare.playRandomly(1);
  });
}

/** What is wrong with the copies of the positions up to a departure, if their parts show it. */
function visibleFlaw(sample: Sample, { game }: Departure): string | undefined {
  for (let turn = Math.min(game!.turn, sample.turns.length - 1); turn >= 0; turn--) {
    const position = replay(sample, turn);
    const { state } = position.branch();
    if (!isObject(state)) return `is ${String(state)}`;
    const original = stateParts(position.state);
    const copy = stateParts(state);
    const shared = sharedParts(original, copy, sample.changed);
    if (shared[0] === 'state') return 'is the original itself';
    if (shared.length > 0) return `shares ${nameParts(shared)} with the original, and step changes that`;
    const lost = differingParts(original, copy);
    if (lost.length > 0) return `differs from the original in ${nameParts(lost)}`;
    const closures = [...copy].filter(([, value]) => typeof value === 'function').map(([path]) => path);
    if (closures.length > 0) return `shares the variables of the function ${closures[0]} with the original`;
  }
  return undefined;
}

/** Finds a state whose copy does not play as the original would, or is not independent of it. */
export function uncopyable(sample: Sample): string | undefined {
  const departure = findDeparture(sample, {
    beforeObserve: (game) => continueInCopy(game, sample.turns[game.turn].move),
  });
  if (!departure) return undefined;
  const { rules } = sample.probe;
  const maker = rules.copy ? 'copy' : rules.save && 'save and restore';
  const subject = maker ? `the copy from ${maker}` : 'a copy';
  const flaw = unlessThrown(() => visibleFlaw(sample, departure));
  const symptom =
    departure.error === undefined
      ? `${departure.rule} gives another result for ${subject}`
      : `with ${subject}, ${departure.rule} fails (${messageOf(departure.error).replace(/\.$/, '')})`;
  const fix = maker
    ? `Have ${maker} carry over everything that step changes, in new objects.`
    : 'Private fields, closures and WeakMaps are not copied, and the copy of an object is === to it only if it is frozen. ' +
      'Keep the state in plain properties, or give the game a function copy(state).';
  return `The state cannot be copied, which search needs: ${flaw ? `${subject} ${flaw}` : symptom}. ${fix}`;
}
