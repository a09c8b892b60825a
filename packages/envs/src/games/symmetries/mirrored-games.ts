import { KEYS } from '@rl/tensor';
import { formatPath, leafSpecs } from '@rl/tensor/internal';
import { mix, type GameProbe } from '../../check/games/game-probe.js';
import { Playthrough } from '../../check/games/playthrough.js';
import { identity, inverse, type Permutation, type Symmetry } from './permutation.js';

/**
 * The first games are compared in full. The later ones, of which one may be the only one to meet some
 * rule, compare each result, but only some views and masks.
 */
const EFFORT = { fullWork: 10_000, compareEvery: 16, fewestGames: 100, games: 3000, moves: 1000, work: 400_000 };

/** For each number of a view, a hash of all the values that it has had. */
type Histories = readonly Int32Array[];

/** The rearrangement that turns one leaf's histories into the other's. Among equal ones, it follows `likely`. */
function rearrangement(original: Int32Array, mirrored: Int32Array, likely: Permutation): Permutation | undefined {
  const fits = (to: number): boolean => original[likely[to]] === mirrored[to];
  const open = identity(likely.length).filter((to) => !fits(to));
  const free = new Map<number, number[]>();
  for (const to of open) free.set(original[likely[to]], [...(free.get(original[likely[to]]) ?? []), likely[to]]);
  const permutation = likely.slice();
  for (const to of open) permutation[to] = free.get(mirrored[to])?.pop() ?? -1;
  return permutation.includes(-1) ? undefined : permutation;
}

/** Plays random games, each beside the game in which every move is replaced by its image. */
class MirroredGames {
  private readonly histories: readonly Histories[];
  private readonly mask: Uint8Array;

  constructor(
    private readonly probe: GameProbe,
    private readonly images: Permutation,
    private readonly likely: readonly (Permutation | undefined)[],
  ) {
    this.histories = [0, 1].map(() => probe.view.map(({ length }) => new Int32Array(length)));
    this.mask = new Uint8Array(images.length);
  }

  verify(): Symmetry | string {
    const start = this.probe.work;
    for (let seed = 0; seed < EFFORT.games; seed++) {
      const work = this.probe.work - start;
      if (seed >= EFFORT.fewestGames && work > EFFORT.work) break;
      const breach = this.playPair(seed, work < EFFORT.fullWork ? 1 : EFFORT.compareEvery);
      if (breach) return breach;
    }
    return this.symmetry();
  }

  private playPair(seed: number, compareEvery: number): string | undefined {
    const { probe, images } = this;
    const game = new Playthrough(probe, seed);
    const mirror = new Playthrough(probe, seed);
    const moves: number[] = [];
    const after = (): string => (moves.length === 0 ? 'at the start' : `after the moves ${moves.join(', ')}`);
    while (game.goesOn && game.turn < EFFORT.moves) {
      const move = game.randomMove();
      const isCompared = (seed + game.turn) % compareEvery === 0;
      const odd = mirror.allows(images[move]) ? (isCompared ? this.compare(game, mirror) : -1) : move;
      if (odd >= 0) return `${after()}, only one of the move ${odd} and its image ${images[odd]} is legal`;
      moves.push(move);
      if (game.play(move) !== mirror.play(images[move]) || game.player !== mirror.player)
        return `the moves ${moves.join(', ')} and their images lead to different results`;
    }
    return undefined;
  }

  /** Notes both views, and returns a move that is legal in only one of the games, or −1. */
  private compare(game: Playthrough, mirror: Playthrough): number {
    const { probe, images, mask } = this;
    [game, mirror].forEach((side, index) => {
      side.observe();
      this.histories[index].forEach((history, leaf) => {
        const values = probe.view[leaf];
        for (let i = 0; i < history.length; i++) history[i] = mix(history[i], values[i]);
      });
    });
    game.markLegal();
    mask.set(probe.mask);
    mirror.markLegal();
    return mask.findIndex((isLegal, move) => isLegal !== probe.mask[images[move]]);
  }

  private symmetry(): Symmetry | string {
    const [original, mirrored] = this.histories;
    const view: Permutation[] = [];
    for (const [leaf, [path, { size }]] of leafSpecs(this.probe.rules.observation, [KEYS.observation]).entries()) {
      const permutation = rearrangement(original[leaf], mirrored[leaf], this.likely[leaf] ?? identity(size));
      if (!permutation) return `the mirrored games' ${formatPath(path)} is not the same numbers in another order`;
      view.push(permutation);
    }
    return { view, moves: inverse(this.images) };
  }
}

/**
 * The symmetry that replaces each move by its image, with what that does to the view. If random games do not bear it
 * out, a clause that says how.
 */
export function verifySymmetry(
  probe: GameProbe,
  images: Permutation,
  likely: readonly (Permutation | undefined)[] = [],
): Symmetry | string {
  return new MirroredGames(probe, images, likely).verify();
}
