import type { Ambient } from './ambient.js';
import type { GameProbe, RuleName } from './game-probe.js';
import { Playthrough } from './playthrough.js';
import { differingParts, nameParts, sharedParts, stateParts } from './state-parts.js';
import { findDeparture, type Departure, type Meddling, type Transcript } from './transcript.js';

/** A recorded game, with the paths in its state that it changed. */
export interface Sample extends Transcript {
  readonly changed: readonly string[];
}

const KEEP_IN_STATE = 'Keep everything that changes in the state, and have reset make all of it anew.';
const OTHER_SEED = 1_000_003;

/** What `find` returns, or nothing if the rules throw, as faulty ones may. */
export function unlessThrown<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

/** Names what `reset` hands to every game although games change it. */
function sharedByGames({ probe, seed, changed }: Sample): string | undefined {
  const newParts = () => stateParts(new Playthrough(probe, seed).state);
  const shared = unlessThrown(() => sharedParts(newParts(), newParts(), changed)) ?? [];
  if (shared.length === 0) return undefined;
  const name = shared[0] === 'state' ? 'object' : nameParts(shared);
  return `step changes something outside its own state: reset gives every game the same ${name}. ${KEEP_IN_STATE}`;
}

/** The function that read from outside. A view that differs may only show what an earlier call put into the state. */
function blame({ probe, seed, turns }: Transcript, { game, rule }: Departure): { reader: RuleName; where: string } {
  const found = unlessThrown(() => {
    const departed = stateParts(game!.state);
    const earlier = stateParts(new Playthrough(probe, seed).state);
    const again = new Playthrough(probe, seed);
    const atStart = differingParts(earlier, stateParts(again.state));
    while (again.turn < game!.turn && again.goesOn && again.allows(turns[again.turn].move))
      again.play(turns[again.turn].move);
    const later = differingParts(departed, stateParts(again.state)).filter((path) => !atStart.includes(path));
    if (game!.turn === 0) return { reader: 'reset' as const, paths: atStart };
    return { reader: 'step' as const, paths: again.turn === game!.turn ? later : [] };
  });
  if (!found?.paths.length) return { reader: rule, where: '' };
  return { reader: found.reader, where: `, in ${nameParts(found.paths)}` };
}

/** Finds a game that goes differently when it is played again. */
export function unrepeatable(sample: Sample): string | undefined {
  const departure = findDeparture(sample);
  if (!departure) return undefined;
  const { reader, where } = blame(sample, departure);
  return (
    sharedByGames(sample) ??
    `${reader} depends on something outside its state: the same game, played twice, went differently${where}. ` +
      `Look for a variable outside the state that step changes, or for random numbers that are not from rng. ${KEEP_IN_STATE}`
  );
}

/** A second game, whose functions are called between those of the first. What it throws is of no interest. */
function otherGame(probe: GameProbe, moves: number): Record<string, () => void> {
  let other = unlessThrown(() => new Playthrough(probe, OTHER_SEED).playRandomly(moves));
  const calling = (call: (game: Playthrough) => unknown) => () => {
    if (other?.goesOn && unlessThrown(() => call(other!)) === undefined) other = undefined;
  };
  return {
    observe: calling((game) => game.observe()),
    isLegal: calling((game) => game.glance()),
    score: calling(({ state }) => probe.referee.hasScores && probe.referee.score(state, 0)),
    step: calling((game) => game.playRandomly(1)),
    reset: () => void unlessThrown(() => new Playthrough(probe, OTHER_SEED)),
  };
}

function disturbed(sample: Sample, writers: readonly RuleName[], meddling: (call: () => void) => Meddling) {
  for (const writer of writers) {
    const departure = findDeparture(sample, meddling(otherGame(sample.probe, sample.seed % 3)[writer]));
    if (!departure) continue;
    const { reader, where } = blame(sample, departure);
    return (
      sharedByGames(sample) ??
      `${writer} changes something outside its state, which ${reader === writer ? 'it also' : reader} reads: a game ` +
        `went differently${where} when another was played beside it. ${KEEP_IN_STATE}`
    );
  }
  return undefined;
}

/** Finds a game that is changed by what happens in another between its moves. */
export const disturbedBetweenMoves = (sample: Sample): string | undefined =>
  disturbed(sample, ['step', 'observe', 'isLegal', 'score', 'reset'], (call) => ({ beforeObserve: call }));

/** Finds a function that counts on what the one before it left outside the state. Search calls them in any order. */
export const disturbedWithinMoves = (sample: Sample): string | undefined =>
  disturbed(sample, ['observe', 'isLegal'], (call) => ({ beforeIsLegal: call, beforeStep: call }));

/** Finds a game whose course depends on `Math.random` or on the clock. */
export function dependsOnAmbient(sample: Sample, ambient: Ambient): string | undefined {
  for (const source of ['Math.random', 'Date'] as const) {
    if (ambient.readers[source].size === 0) continue;
    ambient.varied = source;
    const departure = findDeparture(sample);
    ambient.varied = undefined;
    if (!departure) continue;
    const readers = [...ambient.readers[source]];
    return (
      `${readers.join(' and ')} ${readers.length > 1 ? 'depend' : 'depends'} on ${source}, so the same seed and moves ` +
      'give different games. Draw random numbers only from the rng that reset and step are given, and count moves, not time.'
    );
  }
  return undefined;
}
