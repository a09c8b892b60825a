export const ROOT = 0;
/** No node, or no edge. */
export const NONE = -1;

const FIRST_NODES = 64;

function grown<T extends Int8Array | Uint8Array | Int32Array | Float64Array>(array: T, length: number): T {
  const longer = new (array.constructor as new (length: number) => T)(length);
  longer.set(array);
  return longer;
}

/**
 * The positions of one search and the moves between them, as columns. A node's edges are its legal moves, and lie side
 * by side. The columns grow as needed and are kept for the next search, so read them anew after adding a node.
 */
export class Tree<S> {
  nodes = 0;
  edges = 0;

  readonly states: S[] = [];
  /** Whose turn it is, or `OVER`. */
  mover = new Int8Array(FIRST_NODES);
  parent = new Int32Array(FIRST_NODES);
  /** The edge that leads to a node. */
  entry = new Int32Array(FIRST_NODES);
  firstEdge = new Int32Array(FIRST_NODES);
  endEdge = new Int32Array(FIRST_NODES);
  /** The evaluator's value for the mover. */
  estimate = new Float64Array(FIRST_NODES);
  /** After a move with dice: the next outcome of the same move, and what tells this one from the others. */
  sibling = new Int32Array(FIRST_NODES);
  fingerprint = new Float64Array(FIRST_NODES);
  /** Whether a node's value is exact, as that of a finished game is. */
  isProven = new Uint8Array(FIRST_NODES);
  /** `[nodes, players]`: what the move into a node earned, and the exact value of a proven node. */
  reward: Float64Array;
  exact: Float64Array;

  move = new Int32Array(0);
  /** The first outcome of a move that has been made. */
  child = new Int32Array(0);
  /** Whether making the move drew from the generator. */
  isChance = new Uint8Array(0);
  /** Whether it leads to a proven node without dice. Its `value` is then exact. */
  isSolved = new Uint8Array(0);
  visits = new Int32Array(0);
  /** The mean return of the simulations that took it, for the player who made it. */
  value = new Float64Array(0);
  prior = new Float64Array(0);
  /** The log of the prior, but for a constant. */
  logit = new Float64Array(0);

  constructor(
    readonly players: number,
    readonly moves: number,
    /** Whether the sign of a solved edge's value says who wins. It does unless the game is played for points. */
    private readonly hasWinner: boolean,
  ) {
    this.reward = new Float64Array(FIRST_NODES * players);
    this.exact = new Float64Array(FIRST_NODES * players);
  }

  clear(): void {
    this.nodes = this.edges = this.states.length = 0;
  }

  /** A node without edges. */
  addNode(state: S, mover: number, parent: number, entry: number, rewards: ArrayLike<number>): number {
    if (this.nodes === this.mover.length) this.growNodes(2 * this.nodes);
    const node = this.nodes++;
    this.states.push(state);
    this.mover[node] = mover;
    this.parent[node] = parent;
    this.entry[node] = entry;
    this.firstEdge[node] = this.endEdge[node] = this.edges;
    this.isProven[node] = 0;
    for (let seat = 0, at = node * this.players; seat < this.players; seat++, at++) {
      this.reward[at] = rewards[seat];
      this.exact[at] = 0;
    }
    if (entry === NONE) return node;
    this.sibling[node] = this.child[entry];
    return (this.child[entry] = node);
  }

  /** Gives the newest node an edge for each legal move, with the softmax of their logits as priors. */
  addEdges(actionMask: Uint8Array, logits: Float32Array): void {
    if (this.edges + this.moves > this.move.length) this.growEdges(2 * this.edges + 8 * this.moves);
    const { prior, logit, edges: first } = this;
    let top = -Infinity;
    for (let move = 0; move < this.moves; move++) if (actionMask[move] === 1 && logits[move] > top) top = logits[move];
    let edge = first;
    let total = 0;
    for (let move = 0; move < this.moves; move++) {
      if (actionMask[move] === 0) continue;
      this.move[edge] = move;
      this.child[edge] = NONE;
      this.isChance[edge] = this.isSolved[edge] = this.visits[edge] = this.value[edge] = 0;
      logit[edge] = logits[move] - top;
      total += prior[edge] = Math.exp(logit[edge]);
      edge++;
    }
    for (let other = first; other < edge; other++) prior[other] /= total;
    this.endEdge[this.nodes - 1] = this.edges = edge;
  }

  isWon(edge: number): boolean {
    return this.isSolved[edge] === 1 && this.hasWinner && this.value[edge] > 0;
  }

  isLost(edge: number): boolean {
    return this.isSolved[edge] === 1 && this.hasWinner && this.value[edge] < 0;
  }

  private growNodes(length: number): void {
    this.mover = grown(this.mover, length);
    this.parent = grown(this.parent, length);
    this.entry = grown(this.entry, length);
    this.firstEdge = grown(this.firstEdge, length);
    this.endEdge = grown(this.endEdge, length);
    this.estimate = grown(this.estimate, length);
    this.sibling = grown(this.sibling, length);
    this.fingerprint = grown(this.fingerprint, length);
    this.isProven = grown(this.isProven, length);
    this.reward = grown(this.reward, length * this.players);
    this.exact = grown(this.exact, length * this.players);
  }

  private growEdges(length: number): void {
    this.move = grown(this.move, length);
    this.child = grown(this.child, length);
    this.isChance = grown(this.isChance, length);
    this.isSolved = grown(this.isSolved, length);
    this.visits = grown(this.visits, length);
    this.value = grown(this.value, length);
    this.prior = grown(this.prior, length);
    this.logit = grown(this.logit, length);
  }
}
