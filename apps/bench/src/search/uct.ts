import { drawLegal, OVER, type Referee } from '@rl/envs/internal';
import type { Contestant } from '@rl/search';
import type { Rng } from '@rl/tensor';

/** For outcomes from −1 to 1. */
const EXPLORATION = Math.SQRT2;

interface Node {
  /** The move that led here, and who made it. */
  readonly move: number;
  readonly mover: number;
  readonly children: Node[];
  untried?: number[];
  visits: number;
  /** The sum of the outcomes, for `mover`. */
  total: number;
}

const nodeAfter = (move: number, mover: number): Node => ({ move, mover, children: [], visits: 0, total: 0 });

function highest(nodes: readonly Node[], score: (node: Node) => number): Node {
  return nodes.reduce((best, node) => (score(node) > score(best) ? node : best));
}

/**
 * UCT with one random playout for each simulation (Kocsis and Szepesvári 2006), for a game without dice. It shares no
 * code with the library's search, so a fault there cannot weaken it.
 */
export function uct<S extends object>(
  referee: Referee<S>,
  { simulations, rng }: { readonly simulations: number; readonly rng: Rng },
): Contestant<S> {
  const mask = new Uint8Array(referee.moves);

  function legalMoves(state: S, player: number): number[] {
    referee.markLegal(state, player, mask);
    return [...mask.keys()].filter((move) => mask[move] === 1);
  }

  function simulate(root: Node, state: S, player: number): void {
    const path = [root];
    let node = root;
    do {
      const { children } = node;
      const untried = (node.untried ??= rng.shuffle(legalMoves(state, player)));
      const log = Math.log(node.visits);
      if (untried.length > 0) children.push((node = nodeAfter(untried.pop()!, player)));
      else node = highest(children, ({ total, visits }) => total / visits + EXPLORATION * Math.sqrt(log / visits));
      path.push(node);
      player = referee.play(state, node.move, player, rng);
    } while (player !== OVER && node.visits > 0);
    while (player !== OVER) {
      referee.markLegal(state, player, mask);
      player = referee.play(state, drawLegal(mask, 0, mask.length, rng), player, rng);
    }
    for (const each of path) {
      each.visits++;
      each.total += referee.outcome(state, each.mover);
    }
  }

  return {
    move(state, player) {
      const root = nodeAfter(-1, player);
      for (let made = 0; made < simulations; made++) simulate(root, referee.copy(state), player);
      // The mean outcome only decides between moves with as many visits.
      return highest(root.children, ({ total, visits }) => visits + total / visits / 4).move;
    },
  };
}
