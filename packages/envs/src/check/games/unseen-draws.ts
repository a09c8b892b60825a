import { isRng, wordsOfRng } from '@rl/tensor/internal';
import type { GameProbe } from './game-probe.js';
import { unlessThrown } from './outside-state.js';
import { Playthrough } from './playthrough.js';
import { differingParts, isWithin, propertyPath, stateParts, type StateParts } from './state-parts.js';
import { findDeparture, replay, type Transcript } from './transcript.js';

/* Cruder signs of a secret, for the games in which twins show none. */

const GAMES = 8;
const MOVES = 100;
/** A hidden list with this many random entries, or a whole number this large, is more than a count of what is shown. */
const TELLING = { entries: 4, number: 2 ** 16 };

/** The record that has the property at `path`, and its key. */
function propertyAt(parts: StateParts, path: string): [Record<string, unknown>, string] | undefined {
  const dot = path.lastIndexOf('.');
  const owner = dot < 0 ? undefined : parts.get(path.slice(0, dot));
  return owner ? [owner as Record<string, unknown>, path.slice(dot + 1)] : undefined;
}

/** The path of a generator that the state keeps and the game draws from. Its copy would foretell every draw. */
export function keptGenerator(probe: GameProbe): string | undefined {
  const game = new Playthrough(probe, 0);
  const kept = [...stateParts(game.state)].flatMap(([path, rng]) =>
    isRng(rng) ? { path, rng, words: wordsOfRng(rng).join() } : [],
  );
  if (kept.length > 0) game.playRandomly(MOVES);
  return kept.find(({ rng, words }) => wordsOfRng(rng).join() !== words)?.path;
}

/** Whether the property at `path` stays as `reset` made it, and `step` or `score` reads it. A mere decoration is not read. */
export function isConsulted(probe: GameProbe, path: string): boolean {
  let isRead = false;
  for (let seed = 0; seed < GAMES; seed++) {
    const game = new Playthrough(probe, seed);
    const start = stateParts(game.state);
    const property = propertyAt(start, path);
    if (!property) return false;
    let value = start.get(path);
    let isPlaying = true;
    const get = (): unknown => {
      isRead ||= isPlaying && (probe.running === 'step' || probe.running === 'score');
      return value;
    };
    Reflect.defineProperty(...property, { get, set: (changed) => (value = changed) });
    game.playRandomly(MOVES);
    isPlaying = false;
    if (differingParts(start, stateParts(game.state)).some((changed) => isWithin(changed, path))) return false;
  }
  return isRead;
}

/**
 * For a game that makes its whole start from a seed, so that no two starts look alike: the path of a part that can be
 * exchanged for that of another start without the first player seeing it, and which changes the game.
 */
export function exchangeablePart(transcript: Transcript, otherSeed: number): string | undefined {
  const { probe, turns } = transcript;
  const otherParts = () => stateParts(new Playthrough(probe, otherSeed).state);
  const own = stateParts(replay(transcript, 0).state);
  const differing = differingParts(own, otherParts());
  const isTelling = (path: string): boolean =>
    differing.filter((inner) => isWithin(inner, path)).length >= TELLING.entries ||
    (Number.isInteger(own.get(path)) && Math.abs(own.get(path) as number) >= TELLING.number);
  // Also the lists within a list, such as one player's hand among the hands.
  const lists = differing.map((path) => path.replace(/\[\d+\](\.[^.[]+)?$/, ''));
  return [...new Set([...differing.map(propertyPath), ...lists])].filter(isTelling).find((path) => {
    let isUnseen = false;
    const beforeObserve = (game: Playthrough): void => {
      if (game.turn > 0) return;
      const [, outer, key, index] = /^(.*)(?:\.([^.[]+)|\[(\d+)\])$/.exec(path) ?? [];
      Reflect.set(stateParts(game.state).get(outer) as object, key ?? index, otherParts().get(path));
      isUnseen = unlessThrown(() => game.observe() === turns[0].view && game.markLegal() === turns[0].mask) === true;
    };
    return findDeparture(transcript, { beforeObserve }) !== undefined && isUnseen;
  });
}
