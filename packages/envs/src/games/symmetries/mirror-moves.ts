import { mix, type GameProbe } from '../../check/games/game-probe.js';
import { Playthrough } from '../../check/games/playthrough.js';
import { inverse, type Permutation } from './permutation.js';

/** The matching is complete once so many games in a row have offered no new move. */
const QUIET_GAMES = 50;
const EFFORT = { moves: 300, work: 2_000_000 };
const UNKNOWN = -1;

/**
 * Works out what a flip of the boards does to the moves, however they are numbered: the image of a move is the one that
 * leads, in the flipped position, to the flipped result.
 */
class MoveMatcher {
  /** For each move, its image. */
  private readonly images: Int32Array;
  private readonly isTaken: Uint8Array;
  /** For each cell of the first board, where it goes. */
  private readonly cells: Permutation;
  private matched = 0;

  constructor(
    private readonly probe: GameProbe,
    private readonly flips: readonly (Permutation | undefined)[],
  ) {
    this.images = new Int32Array(probe.mask.length).fill(UNKNOWN);
    this.isTaken = new Uint8Array(probe.mask.length);
    this.cells = inverse(flips.find((flip) => flip)!);
  }

  match(): Permutation | undefined {
    const { probe, images } = this;
    const limit = probe.work + EFFORT.work;
    for (let seed = 0, quiet = 0; quiet < QUIET_GAMES && this.matched < images.length; seed++) {
      const before = this.matched;
      if (probe.work > limit || !this.matchGame(seed)) return undefined;
      quiet = this.matched === before ? quiet + 1 : 0;
    }
    // Moves that were never legal, as are most pairs of squares, stay as they are.
    const completed = images.map((image, move) => (image === UNKNOWN ? move : image));
    return new Set(completed).size === completed.length ? completed : undefined;
  }

  /** Matches each move that one game offers. Returns whether all had an image. */
  private matchGame(seed: number): boolean {
    const { probe, images } = this;
    const game = new Playthrough(probe, seed);
    const mirror = new Playthrough(probe, seed);
    while (game.goesOn && game.turn < EFFORT.moves && this.matched < images.length) {
      if (this.appearance(game, true) !== this.appearance(mirror, false)) return false;
      game.markLegal();
      const move = probe.drawFromMask();
      for (let legal = probe.mask.indexOf(1); legal >= 0; legal = probe.mask.indexOf(1, legal + 1))
        if (images[legal] === UNKNOWN && !this.matchMove(legal, game, mirror)) return false;
      if (!mirror.allows(images[move])) return false;
      game.play(move);
      mirror.play(images[move]);
      if (game.player !== mirror.player) return false;
    }
    return true;
  }

  private matchMove(move: number, game: Playthrough, mirror: Playthrough): boolean {
    const { images, isTaken } = this;
    const wanted = this.result(game, move, true);
    const fits = (image: number): boolean =>
      isTaken[image] === 0 && mirror.allows(image) && this.result(mirror, image, false) === wanted;
    // The likely images come first only to save time.
    const image = [this.cells[move], move].find(fits) ?? images.findIndex((_, other) => fits(other));
    if (image < 0) return false;
    images[move] = image;
    isTaken[image] = 1;
    this.matched++;
    return true;
  }

  private result(position: Playthrough, move: number, isFlipped: boolean): number {
    const game = position.branch();
    const hash = mix(game.play(move), game.player);
    // The final position is compared as its mover sees it.
    if (game.isOver) game.player = position.player;
    return mix(hash, this.appearance(game, isFlipped));
  }

  /** A hash of the boards that the mover sees. */
  private appearance(game: Playthrough, isFlipped: boolean): number {
    game.observe();
    let hash = 0;
    this.flips.forEach((flip, leaf) => {
      const values = this.probe.view[leaf];
      if (flip) for (let i = 0; i < flip.length; i++) hash = mix(hash, values[isFlipped ? flip[i] : i]);
    });
    return hash;
  }
}

/** The image of each move under a flip of the boards, if each has one. That does not yet make the flip a symmetry. */
export function mirrorMoves(probe: GameProbe, flips: readonly (Permutation | undefined)[]): Permutation | undefined {
  return new MoveMatcher(probe, flips).match();
}
