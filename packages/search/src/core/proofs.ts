import { NONE, type Tree } from './tree.js';

/* Exact values, passed up from the ends of the game, as in MCTS-Solver (Winands et al. 2008). */

/** The exact return of a solved edge for any player. */
export function exactReturn(tree: Tree<unknown>, edge: number, seat: number, discount: number): number {
  const at = tree.child[edge] * tree.players + seat;
  return tree.reward[at] + discount * tree.exact[at];
}

/** Whether all the others lose by a winning edge. A win that is shared, since one other lost, is not the best there is. */
function winsAlone(tree: Tree<unknown>, edge: number, mover: number, discount: number): boolean {
  for (let seat = 0; seat < tree.players; seat++)
    if (seat !== mover && exactReturn(tree, edge, seat, discount) > 0) return false;
  return true;
}

/**
 * The edge that settles a node: a win, or the best once all are solved. Among more than two players, a mover who does not
 * care may still decide who wins, and then nothing is settled.
 */
function settlingEdge(tree: Tree<unknown>, node: number, discount: number): number {
  const { isSolved, value, firstEdge, endEdge } = tree;
  let best = NONE;
  let isOpen = false;
  for (let edge = firstEdge[node]; edge < endEdge[node]; edge++) {
    if (isSolved[edge] === 0) isOpen = true;
    else if (best === NONE || value[edge] > value[best]) best = edge;
  }
  if (tree.isWon(best) && winsAlone(tree, best, tree.mover[node], discount)) return best;
  if (isOpen) return NONE;
  for (let edge = firstEdge[node]; tree.players > 2 && edge < endEdge[node]; edge++) {
    if (!tree.isLost(best) && value[edge] < value[best]) continue;
    for (let seat = 0; seat < tree.players; seat++) {
      const [own, other] = [best, edge].map((each) => exactReturn(tree, each, seat, discount));
      if (tree.isLost(best) ? Math.sign(own) !== Math.sign(other) : own !== other) return NONE;
    }
  }
  return best;
}

/** Solves the edge into a proven node, unless dice led there, and proves the node above if that settles it. */
export function passProofUp(tree: Tree<unknown>, proven: number, discount: number): void {
  const edge = tree.entry[proven];
  if (tree.isChance[edge] === 1 || tree.isSolved[edge] === 1) return;
  const node = tree.parent[proven];
  tree.isSolved[edge] = 1;
  tree.value[edge] = exactReturn(tree, edge, tree.mover[node], discount);
  const best = settlingEdge(tree, node, discount);
  if (best === NONE) return;
  tree.isProven[node] = 1;
  for (let seat = 0; seat < tree.players; seat++)
    tree.exact[node * tree.players + seat] = exactReturn(tree, best, seat, discount);
}
