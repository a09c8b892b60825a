import { UsageError } from '@rl/tensor';
import { GameProbe, type CheckedGame } from '../../check/games/game-probe.js';
import { describeValue } from '../../value-problem.js';
import { boardFlips, type Board } from './board-flips.js';
import { mirrorMoves } from './mirror-moves.js';
import { verifySymmetry } from './mirrored-games.js';
import { combinations, identity, type Permutation, type Symmetry } from './permutation.js';

function imagesUnder(name: string, mirror: (move: number) => number, moves: number): Permutation {
  const taken = new Set<number>();
  return identity(moves).map((move) => {
    const image = mirror(move);
    if (!(Number.isInteger(image) && image >= 0 && image < moves) || taken.has(image)) {
      const wanted = `It must return another number from 0 to ${moves - 1} for each move.`;
      throw new UsageError(`${name} returned ${describeValue(image)} for the move ${move}. ${wanted}`);
    }
    taken.add(image);
    return image;
  });
}

function statedSymmetries(probe: GameProbe, mirrors: readonly ((move: number) => number)[]): Symmetry[] {
  return mirrors.map((mirror, index) => {
    const name = `symmetries[${index}]`;
    const verdict = verifySymmetry(probe, imagesUnder(name, mirror, probe.mask.length));
    if (typeof verdict !== 'string') return verdict;
    throw new UsageError(
      `${name} is not a symmetry of the game: ${verdict}. From the same start and with the same random draws, the ` +
        'images of the moves must give the same game with the view rearranged. Correct it, or leave it out.',
    );
  });
}

function foundSymmetries(probe: GameProbe, boards: readonly Board[]): Symmetry[] {
  const generators: Symmetry[] = [];
  for (const flips of boardFlips(probe.rules.observation, boards)) {
    const flipsAlike = ({ view }: Symmetry): boolean =>
      flips.every((flip, leaf) => !flip || flip.every((from, to) => from === view[leaf][to]));
    if (combinations(generators).some(flipsAlike)) continue;
    const images = mirrorMoves(probe, flips);
    const verdict = images && verifySymmetry(probe, images, flips);
    if (typeof verdict === 'object' && flipsAlike(verdict)) generators.push(verdict);
  }
  return generators;
}

/**
 * The symmetries of a game, without the identity: those that its rules state, with their combinations, or else the flips
 * and turns of its boards that random games bear out. Throws a `UsageError` for a stated one that they do not. It is for
 * rules that pass `checkGame` for search.
 */
export function gameSymmetries(game: CheckedGame, boards: readonly Board[]): Symmetry[] {
  const probe = new GameProbe(game);
  const { symmetries } = probe.rules;
  return combinations(symmetries ? statedSymmetries(probe, symmetries) : foundSymmetries(probe, boards));
}
