import type { Rng } from '@rl/tensor';
import type { Strategy } from './strategy.js';
import { NONE, ROOT, type Tree } from './tree.js';

/** The settings of Gumbel search, as `gumbel` gives them. */
export interface Gumbel {
  readonly kind: 'gumbel';
  /** The most moves that are tried at the root: m of the paper. Default 16. */
  readonly considered: number;
  /** The scale of the Gumbel noise. Default 1, which draws the moves from the prior. 0 takes the likeliest. */
  readonly noise: number;
  /** How much the values count against the logits: c_scale of the paper. Default 0.1. */
  readonly valueScale: number;
  /** The values at a node are divided by their spread, or by this if it is larger. Default 1e-8. */
  readonly leastSpread: number;
}

/** c_visit of the paper. */
const VISIT_OFFSET = 50;
/** What a proven loss takes from a move's score: more than any logit or value can give. */
const LOST = 1e9;
/** So that the mean over the moves that were tried has a weight even if their priors round to 0. */
const LEAST_PRIOR = 1e-38;

/** Danihelka et al. 2022, "Policy improvement by planning with Gumbel". The equations' numbers are theirs. */
export class GumbelStrategy implements Strategy {
  /** For the edges of one node: logit + σ(completed Q), or the softmax of that. */
  private readonly scores: Float64Array;
  /** For each edge of the root. */
  private readonly noise: Float64Array;
  /** Of the node that was scored last. */
  private totalVisits = 0;

  /* Sequential halving: a sweep visits each remaining move once, and a phase of sweeps ends by dropping half of them. */
  private perPhase = 0;
  private remaining = 0;
  private sweeps = 0;
  private sweepsLeft = 0;
  private visitsLeft = 0;

  constructor(
    private readonly tree: Tree<unknown>,
    private readonly settings: Gumbel,
  ) {
    this.scores = new Float64Array(tree.moves);
    this.noise = new Float64Array(tree.moves);
  }

  begin(simulations: number, rng: Rng): void {
    const { noise: scale, considered } = this.settings;
    const count = this.tree.endEdge(ROOT) - this.tree.head;
    for (let i = 0; i < count; i++) this.noise[i] = scale > 0 ? -scale * Math.log(-Math.log(rng.uniform() || 0.5)) : 0;
    const moves = Math.min(count, considered);
    this.perPhase = simulations / Math.ceil(Math.log2(moves));
    this.sweeps = 0;
    this.beginPhase(moves);
  }

  select(node: number): number {
    if (node === ROOT) return this.halve();
    const { tree, scores } = this;
    const first = node + tree.head;
    const count = this.improvedPolicy(node);
    const neglected = tree.hasChance ? this.neglectedEdge(node) : NONE;
    if (neglected !== NONE) return neglected;
    // Equation 14: the move whose share of the visits is furthest below its probability.
    let best = 0;
    let bestLack = -Infinity;
    for (let i = 0; i < count; i++) {
      const lack = scores[i] - tree.visits(first + i) / (1 + this.totalVisits);
      if (lack <= bestLack || tree.isLost(first + i)) continue;
      best = i;
      bestLack = lack;
    }
    return first + best;
  }

  conclude(policy: Float32Array): number {
    const { tree, scores } = this;
    const count = this.improvedPolicy(ROOT);
    let most = -1;
    for (let i = 0, edge = tree.head; i < count; i++, edge++) {
      policy[tree.move(edge)] = scores[i];
      if (!tree.isLost(edge)) most = Math.max(most, tree.visits(edge));
    }
    return this.bestWithVisits(most < 0 ? tree.visits(tree.head) : most);
  }

  /**
   * Equation 14 never returns to a move once the first rolls have spoken against it. So with dice, each move gets nearly
   * √(prior · visits of its node) visits, which a short search hardly notices. The node must be the one that was scored last.
   */
  private neglectedEdge(node: number): number {
    const { tree, totalVisits } = this;
    for (let edge = node + tree.head; edge < tree.endEdge(node); edge++) {
      if (!tree.isSolved(edge) && (tree.visits(edge) + 2) ** 2 <= tree.prior(edge) * totalVisits) return edge;
    }
    return NONE;
  }

  private beginPhase(moves: number): void {
    this.remaining = this.visitsLeft = moves;
    this.sweepsLeft = Math.max(Math.floor(this.perPhase / moves), 1);
  }

  /** The moves that remain are those that every sweep so far has visited. */
  private halve(): number {
    const edge = this.bestWithVisits(this.sweeps);
    if (--this.visitsLeft > 0) return edge;
    this.sweeps++;
    this.visitsLeft = this.remaining;
    if (--this.sweepsLeft === 0) this.beginPhase(Math.max(this.remaining >> 1, 2));
    return edge;
  }

  /** The root's best edge among those with so many visits. One that is lost comes after any other. */
  private bestWithVisits(wanted: number): number {
    const { tree, scores, noise } = this;
    const count = this.score(ROOT);
    let best = NONE;
    let bestScore = -Infinity;
    for (let i = 0, edge = tree.head; i < count; i++, edge++) {
      const score = scores[i] + noise[i];
      if (tree.visits(edge) !== wanted || (best !== NONE && score <= bestScore)) continue;
      best = edge;
      bestScore = score;
    }
    return best;
  }

  /** Fills `scores` by equation 8, with the mixed value of equation 33 for moves that have not been tried. */
  private score(node: number): number {
    const { tree, scores } = this;
    const first = node + tree.head;
    const count = tree.endEdge(node) - first;
    let total = 0;
    let most = 0;
    let tried = 0;
    let mass = 0;
    let sum = 0;
    let low = Infinity;
    let high = -Infinity;
    for (let edge = first; edge < first + count; edge++) {
      if (tree.visits(edge) === 0) continue;
      total += tree.visits(edge);
      most = Math.max(most, tree.visits(edge));
      tried++;
      const weight = Math.max(tree.prior(edge), LEAST_PRIOR);
      mass += weight;
      sum += weight * tree.value(edge);
      low = Math.min(low, tree.value(edge));
      high = Math.max(high, tree.value(edge));
    }
    const mixed = (tree.estimate(node) + (total > 0 ? (total * sum) / mass : 0)) / (1 + total);
    if (tried < tree.moves) {
      low = Math.min(low, mixed);
      high = Math.max(high, mixed);
    }
    const scale = ((VISIT_OFFSET + most) * this.settings.valueScale) / Math.max(high - low, this.settings.leastSpread);
    for (let i = 0, edge = first; i < count; i++, edge++) {
      const completed = tree.visits(edge) > 0 ? tree.value(edge) : mixed;
      scores[i] = tree.logit(edge) + scale * (completed - low) - (tree.isLost(edge) ? LOST : 0);
    }
    this.totalVisits = total;
    return count;
  }

  /** Fills `scores` with the probabilities of equation 11. */
  private improvedPolicy(node: number): number {
    const { scores } = this;
    const count = this.score(node);
    let top = -Infinity;
    for (let i = 0; i < count; i++) top = Math.max(top, scores[i]);
    let total = 0;
    for (let i = 0; i < count; i++) total += scores[i] = Math.exp(scores[i] - top);
    for (let i = 0; i < count; i++) scores[i] /= total;
    return count;
  }
}
