import { OVER, type Referee } from '@rl/envs/internal';
import { UsageError, type Rng } from '@rl/tensor';
import { wordsOfRng } from '@rl/tensor/internal';
import type { Evaluator, Leaf } from './evaluator.js';
import { fingerprint } from './fingerprint.js';
import { GumbelStrategy, type Gumbel } from './gumbel.js';
import { exactReturn, passProofUp } from './proofs.js';
import { PuctStrategy, type Puct } from './puct.js';
import type { Strategy } from './strategy.js';
import { NONE, ROOT, Tree } from './tree.js';

/** How a search chooses the moves to look at. It is plain data. */
export type Method = Puct | Gumbel;

export interface SearchSettings {
  readonly method: Method;
  /** For each move, not each round of moves. */
  readonly discount: number;
  readonly proofs: boolean;
}

/** What a search found. */
export interface SearchResult {
  /** The move to play. */
  readonly move: number;
  /** The improved policy: a probability for each move. */
  readonly policy: Float32Array;
  /** How many simulations began with each move. */
  readonly visits: Int32Array;
  /** What each player can expect from `move` on. */
  readonly values: Float32Array;
  /** Whether those are exact. The search then ended as soon as it knew. */
  readonly isProven: boolean;
}

/**
 * The search of one game. It stops at each position that needs an evaluation and is then itself that {@link Leaf}, so
 * that many searches can share a batch. After a move with dice, each simulation rolls anew, and outcomes that look
 * alike to the next player share a node.
 */
export class Search<S extends object = object> implements Leaf<S> {
  state!: S;
  player = 0;
  rng!: Rng;
  readonly actionMask: Uint8Array;
  readonly logits: Float32Array;
  readonly values: Float32Array;
  /** The simulations that have been made. */
  simulations = 0;
  /** How many moves from the root the latest simulation went. */
  depth = 0;

  private readonly tree: Tree<S>;
  private readonly strategy: Strategy;
  private budget = 0;
  private leaf = ROOT;
  /** For each player, the return of the present simulation from the node that its backup has reached. */
  private readonly returns: Float64Array;
  /** `[root's edges, players]`: the sums of those returns. */
  private readonly rootSums: Float64Array;
  private readonly rootEstimates: Float32Array;

  constructor(
    private readonly referee: Referee<S>,
    private readonly settings: SearchSettings,
  ) {
    const { players, moves, hasScores } = referee;
    const { method } = settings;
    this.tree = new Tree(players, moves, !hasScores);
    this.strategy =
      method.kind === 'puct' ? new PuctStrategy(this.tree, method) : new GumbelStrategy(this.tree, method);
    this.actionMask = new Uint8Array(moves);
    this.logits = new Float32Array(moves);
    this.values = new Float32Array(players);
    this.returns = new Float64Array(players);
    this.rootEstimates = new Float32Array(players);
    this.rootSums = new Float64Array(moves * players);
  }

  /** Makes a position the root and the first leaf. Its state is never changed, and must stay as it is. */
  start(state: S, player: number, simulations: number, rng: Rng): void {
    this.rng = rng;
    this.budget = simulations;
    this.simulations = this.depth = 0;
    this.tree.clear();
    this.show(this.tree.addNode(state, player, NONE, NONE, this.returns.fill(0)));
  }

  /** Takes the leaf's evaluation, and searches on. True if there is a new leaf, and false if the search is over. */
  resume(): boolean {
    const { tree, returns } = this;
    const { leaf } = this;
    tree.expand(leaf, this.values[this.player], this.actionMask, this.logits);
    let check = tree.prior(leaf + tree.head);
    for (let seat = 0; seat < returns.length; seat++) check += returns[seat] = this.values[seat];
    if (!Number.isFinite(check))
      throw new UsageError('search: the evaluator gave a logit or a value that is not finite.');
    if (leaf === ROOT) this.beginAtRoot();
    else this.backUp(leaf);
    return this.extend(0);
  }

  /** Searches on, with more simulations than it was started with. It returns what `resume` does. */
  extend(simulations: number): boolean {
    this.budget += simulations;
    while (this.simulations < this.budget && !this.tree.isProven(ROOT)) if (this.descend()) return true;
    return false;
  }

  /** What the simulations so far have found. It needs at least the root's evaluation. */
  result(): SearchResult {
    const { tree } = this;
    const { players, moves } = tree;
    const isProven = tree.isProven(ROOT);
    const policy = new Float32Array(moves);
    const edge = isProven ? this.provenChoice(policy) : this.strategy.conclude(policy, this.rng);
    const visits = new Int32Array(moves);
    for (let each = tree.head; each < tree.endEdge(ROOT); each++) visits[tree.move(each)] = tree.visits(each);
    const values = new Float32Array(players);
    for (let seat = 0; seat < players; seat++) values[seat] = this.rootValue(edge, seat);
    return { move: tree.move(edge), policy, visits, values, isProven };
  }

  private rootValue(edge: number, seat: number): number {
    const { tree } = this;
    if (tree.isSolved(edge)) return exactReturn(tree, edge, seat, this.settings.discount);
    if (tree.visits(edge) === 0) return this.rootEstimates[seat];
    return this.rootSums[(edge - tree.head) * tree.players + seat] / tree.visits(edge);
  }

  /** The solved edges with the best value share the policy, and the one with the highest prior is played. */
  private provenChoice(policy: Float32Array): number {
    const { tree } = this;
    const solved = tree.rootEdges().filter((edge) => tree.isSolved(edge));
    const top = Math.max(...solved.map((edge) => tree.value(edge)));
    const best = solved.filter((edge) => tree.value(edge) === top);
    for (const edge of best) policy[tree.move(edge)] = 1 / best.length;
    return best.reduce((a, b) => (tree.prior(b) > tree.prior(a) ? b : a));
  }

  private beginAtRoot(): void {
    const { tree } = this;
    this.rootEstimates.set(this.values);
    this.rootSums.fill(0, 0, (tree.endEdge(ROOT) - tree.head) * tree.players);
    this.strategy.begin(this.budget, this.rng);
    if (this.budget > 0) this.findWins(ROOT);
  }

  /** Tries each move of a node, so that a win in one is never missed, however low its prior. */
  private findWins(node: number): void {
    const { tree, referee } = this;
    if (!this.settings.proofs || referee.hasScores) return;
    const mover = tree.mover(node);
    for (let edge = node + tree.head; edge < tree.endEdge(node); edge++) {
      const state = referee.copy(tree.state(node));
      const isWin = this.play(state, edge, mover) === OVER && referee.rewards[mover] > 0;
      if (!isWin || tree.isChance(edge)) continue;
      const end = tree.addNode(state, OVER, node, edge, referee.rewards);
      tree.prove(end);
      passProofUp(tree, end, this.settings.discount);
    }
  }

  private show(node: number): void {
    this.leaf = node;
    this.state = this.tree.state(node);
    this.player = this.tree.mover(node);
    this.referee.markLegal(this.state, this.player, this.actionMask);
  }

  /** Makes an edge's move, and notes whether that drew from the generator. */
  private play(state: S, edge: number, mover: number): number {
    const words = wordsOfRng(this.rng);
    const first = words[0];
    const second = words[1];
    const next = this.referee.play(state, this.tree.move(edge), mover, this.rng);
    if (words[0] !== first || words[1] !== second) this.tree.markChance(edge);
    return next;
  }

  /** All that tells the mover how the dice fell. A roll may show only in the moves that it allows. */
  private seenBy(state: S, mover: number): unknown {
    this.referee.markLegal(state, mover, this.actionMask);
    return [this.referee.observe(state, mover), this.actionMask];
  }

  /** The node that an edge leads to this time, which may be a new one. */
  private follow(node: number, edge: number): number {
    const { tree, referee } = this;
    if (tree.child(edge) !== NONE && !tree.isChance(edge)) return tree.child(edge);
    const state = referee.copy(tree.state(node));
    const next = this.play(state, edge, tree.mover(node));
    let print = 0;
    if (tree.isChance(edge)) {
      print = fingerprint(next === OVER ? undefined : this.seenBy(state, next), referee.rewards, next);
      const known = tree.outcome(edge, print);
      if (known !== NONE) return known;
    }
    const added = tree.addNode(state, next, node, edge, referee.rewards);
    tree.setFingerprint(added, print);
    if (next === OVER) tree.prove(added);
    return added;
  }

  /** Begins a simulation. True if it waits at a new leaf, and false if it has ended on an exact value. */
  private descend(): boolean {
    const { tree } = this;
    const known = tree.size;
    let node = ROOT;
    let depth = 0;
    do {
      node = this.follow(node, this.strategy.select(node));
      depth++;
    } while (node < known && !tree.isProven(node));
    this.depth = depth;
    if (tree.isProven(node)) this.backUp(node);
    else this.show(node);
    return !tree.isProven(node);
  }

  private backUp(leaf: number): void {
    const { tree, returns } = this;
    const { players } = tree;
    const { discount, proofs } = this.settings;
    for (let node = leaf; node !== ROOT; node = tree.parent(node)) {
      const edge = tree.entry(node);
      const above = tree.parent(node);
      const isProven = tree.isProven(node);
      for (let seat = 0; seat < players; seat++) {
        returns[seat] = tree.reward(node, seat) + discount * (isProven ? tree.exact(node, seat) : returns[seat]);
        if (above === ROOT) this.rootSums[(edge - tree.head) * players + seat] += returns[seat];
      }
      tree.addVisit(edge, returns[tree.mover(above)]);
      if (proofs && isProven) passProofUp(tree, node, discount);
    }
    this.simulations++;
  }
}

/**
 * Runs searches that have been started to their ends, with the leaves of many in one call of the evaluator.
 *
 * @param onEnd - Called for each that ends. If it starts that search anew, it returns true.
 */
export function runSearches<T extends Search<S>, S extends object>(
  searches: readonly T[],
  evaluate: Evaluator<S>,
  onEnd: (search: T) => boolean = () => false,
): void {
  const { rows = Infinity } = evaluate;
  const waiting: T[] = [];
  for (let begun = 0; begun < searches.length || waiting.length > 0;) {
    while (begun < searches.length && waiting.length < rows) waiting.push(searches[begun++]);
    evaluate(waiting);
    let kept = 0;
    for (const search of waiting) if (search.resume() || onEnd(search)) waiting[kept++] = search;
    waiting.length = kept;
  }
}
