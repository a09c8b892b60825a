import { isRng, wordsOfRng } from '@rl/tensor/internal';
import type { GameProbe } from './game-probe.js';
import { Playthrough, SEED_OUTCOMES } from './playthrough.js';
import { differingParts, isWithin, stateParts, type StateParts } from './state-parts.js';
import { findDeparture, replay, type Transcript } from './transcript.js';

/* Cruder signs of a secret, for the games in which twins show none. */

const GAMES = 8;
const MOVES = 100;
const SWAPS = 4;

/** The record or list that holds the part at `path`, and its key there. */
function placeOf(parts: StateParts, path: string): [object, string] {
  const [, outer, key, index] = /^(.*)(?:\.([^.[]+)|\[(\d+)\])$/.exec(path) ?? [];
  return [Object(parts.get(outer)), key ?? index];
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
    let value = start.get(path);
    let isPlaying = true;
    const get = (): unknown => {
      isRead ||= isPlaying && (probe.running === 'step' || probe.running === 'score');
      return value;
    };
    Reflect.defineProperty(...placeOf(start, path), { get, set: (changed) => (value = changed) });
    game.playRandomly(MOVES);
    isPlaying = false;
    if (differingParts(start, stateParts(game.state)).some((changed) => isWithin(changed, path))) return false;
  }
  return isRead;
}

/** Whether a start can be given other values at some paths without the first player seeing it, and the game then differs. */
function mattersUnseen(
  transcript: Transcript,
  values: (parts: StateParts) => [path: string, value: unknown][],
): boolean {
  const [{ view, mask }] = transcript.turns;
  let isUnseen = false;
  const beforeObserve = (game: Playthrough): void => {
    if (game.turn > 0) return;
    const parts = stateParts(game.state);
    for (const [path, value] of values(parts)) Reflect.set(...placeOf(parts, path), value);
    isUnseen = game.observe() === view && game.markLegal() === mask;
  };
  return findDeparture(transcript, { beforeObserve }) !== undefined && isUnseen;
}

/**
 * For a game that makes its whole start from a seed, so that no two starts look alike. It swaps entries of the lists that
 * the seed decides, and exchanges large numbers for those of another start. Returns the path of a part that matters unseen.
 */
export function seededSecret(transcript: Transcript): string | undefined {
  const { probe, seed } = transcript;
  const other = stateParts(new Playthrough(probe, seed + 1).state);
  const random = differingParts(stateParts(replay(transcript, 0).state), other);
  const numbers = random.filter((path) => Math.abs(Number(other.get(path))) >= SEED_OUTCOMES);
  const kept = numbers.slice(0, SWAPS).find((path) => mattersUnseen(transcript, () => [[path, other.get(path)]]));
  if (kept) return kept;
  const entries = probe.rng.shuffle([...new Set(random.flatMap((path) => /^.*\]/.exec(path) ?? []))]);
  const kindOf = (path: string): string => path.replace(/\[\d+\]/g, '[]');
  return entries.slice(0, SWAPS).find((first) => {
    const second = entries.slice(entries.indexOf(first) + 1).find((path) => kindOf(path) === kindOf(first));
    const swapped = (parts: StateParts): [string, unknown][] => [
      [first, parts.get(second!)],
      [second!, parts.get(first)],
    ];
    return second !== undefined && mattersUnseen(transcript, swapped);
  });
}
