import { NONE, type Tree } from './tree.js';

/* Exact values, passed up from the ends of the game, as in MCTS-Solver (Winands et al. 2008). */

/** The exact return of a solved edge for any player. */
export function exactReturn(tree: Tree<unknown>, edge: number, seat: number, discount: number): number {
  const child = tree.child(edge);
  return tree.reward(child, seat) + discount * tree.exact(child, seat);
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
  let best = NONE;
  let isOpen = false;
  for (let edge = node + tree.head; edge < tree.endEdge(node); edge++) {
    if (!tree.isSolved(edge)) isOpen = true;
    else if (best === NONE || tree.value(edge) > tree.value(best)) best = edge;
  }
  if (tree.isWon(best) && winsAlone(tree, best, tree.mover(node), discount)) return best;
  if (isOpen) return NONE;
  for (let edge = node + tree.head; tree.players > 2 && edge < tree.endEdge(node); edge++) {
    if (!tree.isLost(best) && tree.value(edge) < tree.value(best)) continue;
    for (let seat = 0; seat < tree.players; seat++) {
      const [own, other] = [best, edge].map((each) => exactReturn(tree, each, seat, discount));
      if (tree.isLost(best) ? Math.sign(own) !== Math.sign(other) : own !== other) return NONE;
    }
  }
  return best;
}

/** Solves the edge into a proven node, unless dice led there, and proves the node above if that settles it. */
export function passProofUp(tree: Tree<unknown>, proven: number, discount: number): void {
  const edge = tree.entry(proven);
  if (tree.isChance(edge) || tree.isSolved(edge)) return;
  const node = tree.parent(proven);
  tree.solve(edge, exactReturn(tree, edge, tree.mover(node), discount));
  const best = settlingEdge(tree, node, discount);
  if (best !== NONE) tree.prove(node, (seat) => exactReturn(tree, best, seat, discount));
}
