export const ROOT = 0;
/** No node, or no edge. */
export const NONE = -1;

/* A slot is 32 bytes: 8 words, or 4 doubles. These are the places of the fields, in their own unit. */
const [MOVER, PARENT, ENTRY, END_EDGE, SIBLING, IS_PROVEN, STATE] = [0, 1, 2, 3, 4, 5, 6];
const [ESTIMATE, FINGERPRINT, REWARDS] = [4, 5, 6];
const [MOVE, CHILD, KIND, VISITS, PRIOR, LOGIT] = [0, 1, 2, 3, 4, 5];
const VALUE = 3;
const [PLAIN, CHANCE, SOLVED] = [0, 1, 2];

const FIRST_SLOTS = 256;

/**
 * The positions of one search and the moves between them, in one block of memory that grows as needed. A node is followed
 * by its edges, which are its legal moves, and each is known by its first slot. Many trees take turns with a network, which
 * empties the processor's cache, so a simulation must touch few places.
 */
export class Tree<S> {
  /** The next free slot. */
  size = 0;
  /** Whether any of its moves has drawn from the generator. */
  hasChance = false;
  /** The slots of a node, and so the root's first edge. */
  readonly head: number;
  private readonly states: S[] = [];
  private words = new Int32Array(8 * FIRST_SLOTS);
  private floats = new Float32Array(this.words.buffer);
  private doubles = new Float64Array(this.words.buffer);

  constructor(
    readonly players: number,
    readonly moves: number,
    /** Whether the sign of a solved edge's value says who wins. It does unless the game is played for points. */
    private readonly hasWinner: boolean,
  ) {
    this.head = Math.ceil((REWARDS + 2 * players) / 4);
  }

  clear(): void {
    this.size = this.states.length = 0;
    this.hasChance = false;
  }

  /** A node without edges. */
  addNode(state: S, mover: number, parent: number, entry: number, rewards: Float64Array): number {
    const node = this.size;
    if (8 * (node + this.head + this.moves) > this.words.length) this.grow(2 * (node + this.head + this.moves));
    const { words, doubles, players } = this;
    words[8 * node + MOVER] = mover;
    words[8 * node + PARENT] = parent;
    words[8 * node + ENTRY] = entry;
    words[8 * node + END_EDGE] = this.size += this.head;
    words[8 * node + IS_PROVEN] = 0;
    words[8 * node + STATE] = this.states.push(state) - 1;
    for (let seat = 0, at = 4 * node + REWARDS; seat < players; seat++, at++) {
      doubles[at] = rewards[seat];
      doubles[at + players] = 0;
    }
    if (entry === NONE) return node;
    words[8 * node + SIBLING] = words[8 * entry + CHILD];
    return (words[8 * entry + CHILD] = node);
  }

  /** Gives the newest node its estimate, and an edge for each legal move with the softmax of their logits as priors. */
  expand(node: number, estimate: number, actionMask: Uint8Array, logits: Float32Array): void {
    const { words, floats, doubles, moves, size: first } = this;
    let top = -Infinity;
    for (let move = 0; move < moves; move++) if (actionMask[move] === 1 && logits[move] > top) top = logits[move];
    let edge = first;
    let total = 0;
    for (let move = 0; move < moves; move++) {
      if (actionMask[move] === 0) continue;
      words[8 * edge + MOVE] = move;
      words[8 * edge + CHILD] = NONE;
      words[8 * edge + KIND] = PLAIN;
      words[8 * edge + VISITS] = 0;
      doubles[4 * edge + VALUE] = 0;
      floats[8 * edge + LOGIT] = logits[move] - top;
      total += floats[8 * edge + PRIOR] = Math.exp(logits[move] - top);
      edge++;
    }
    for (let each = first; each < edge; each++) floats[8 * each + PRIOR] /= total;
    doubles[4 * node + ESTIMATE] = estimate;
    words[8 * node + END_EDGE] = this.size = edge;
  }

  state(node: number): S {
    return this.states[this.words[8 * node + STATE]];
  }

  /** Whose turn it is, or `OVER`. */
  mover(node: number): number {
    return this.words[8 * node + MOVER];
  }

  parent(node: number): number {
    return this.words[8 * node + PARENT];
  }

  /** The edge that leads to a node. */
  entry(node: number): number {
    return this.words[8 * node + ENTRY];
  }

  /** A node's edges are the slots from `node + head` up to this one. */
  endEdge(node: number): number {
    return this.words[8 * node + END_EDGE];
  }

  rootEdges(): number[] {
    return Array.from({ length: this.endEdge(ROOT) - this.head }, (_, i) => this.head + i);
  }

  /** The evaluator's value for the mover. */
  estimate(node: number): number {
    return this.doubles[4 * node + ESTIMATE];
  }

  /** What the move into a node earned a player. */
  reward(node: number, seat: number): number {
    return this.doubles[4 * node + REWARDS + seat];
  }

  /** Whether a node's value is exact, as that of a finished game is. */
  isProven(node: number): boolean {
    return this.words[8 * node + IS_PROVEN] === 1;
  }

  /** That value, for a player. */
  exact(node: number, seat: number): number {
    return this.doubles[4 * node + REWARDS + this.players + seat];
  }

  /** @param valueFor - Default: nothing more is earned. */
  prove(node: number, valueFor?: (seat: number) => number): void {
    this.words[8 * node + IS_PROVEN] = 1;
    for (let seat = 0; valueFor && seat < this.players; seat++)
      this.doubles[4 * node + REWARDS + this.players + seat] = valueFor(seat);
  }

  /** The outcome of a move with dice that has this fingerprint, if there is one. */
  outcome(edge: number, fingerprint: number): number {
    let node = this.child(edge);
    while (node !== NONE && this.doubles[4 * node + FINGERPRINT] !== fingerprint) node = this.words[8 * node + SIBLING];
    return node;
  }

  setFingerprint(node: number, fingerprint: number): void {
    this.doubles[4 * node + FINGERPRINT] = fingerprint;
  }

  move(edge: number): number {
    return this.words[8 * edge + MOVE];
  }

  /** The latest outcome of a move that has been made. */
  child(edge: number): number {
    return this.words[8 * edge + CHILD];
  }

  visits(edge: number): number {
    return this.words[8 * edge + VISITS];
  }

  /** The mean return of the simulations that took an edge, for the player who made its move. */
  value(edge: number): number {
    return this.doubles[4 * edge + VALUE];
  }

  addVisit(edge: number, value: number): void {
    const { doubles } = this;
    doubles[4 * edge + VALUE] += (value - doubles[4 * edge + VALUE]) / ++this.words[8 * edge + VISITS];
  }

  prior(edge: number): number {
    return this.floats[8 * edge + PRIOR];
  }

  setPrior(edge: number, prior: number): void {
    this.floats[8 * edge + PRIOR] = prior;
  }

  /** The log of the evaluator's prior, but for a constant. */
  logit(edge: number): number {
    return this.floats[8 * edge + LOGIT];
  }

  /** Whether making the move drew from the generator. */
  isChance(edge: number): boolean {
    return this.words[8 * edge + KIND] === CHANCE;
  }

  markChance(edge: number): void {
    this.words[8 * edge + KIND] = CHANCE;
    this.hasChance = true;
  }

  /** Whether an edge leads to a proven node without dice. Its `value` is then exact. */
  isSolved(edge: number): boolean {
    return this.words[8 * edge + KIND] === SOLVED;
  }

  solve(edge: number, value: number): void {
    this.words[8 * edge + KIND] = SOLVED;
    this.doubles[4 * edge + VALUE] = value;
  }

  isWon(edge: number): boolean {
    return this.isSolved(edge) && this.hasWinner && this.value(edge) > 0;
  }

  isLost(edge: number): boolean {
    return this.isSolved(edge) && this.hasWinner && this.value(edge) < 0;
  }

  private grow(slots: number): void {
    const words = new Int32Array(8 * slots);
    words.set(this.words);
    this.words = words;
    this.floats = new Float32Array(words.buffer);
    this.doubles = new Float64Array(words.buffer);
  }
}
