import type { Rng } from '@rl/tensor';
import type { Strategy } from './strategy.js';
import { NONE, type Tree } from './tree.js';

/** The settings of PUCT, as `puct` gives them. */
export interface Puct {
  readonly kind: 'puct';
  /** How much the prior counts against the values: c₁ of Schrittwieser et al. 2020. Default 1.25. */
  readonly exploration: number;
  /** The share of the root's prior that is Dirichlet noise. Default 0. Self-play usually takes 0.25. */
  readonly noise: number;
  /** With 0 the most visited move is played. Otherwise one is drawn by visits^(1 / temperature). Default 0. */
  readonly temperature: number;
  /** The values at a node are divided by their spread, or by this if it is larger. Default 1e-8. */
  readonly leastSpread: number;
}

/** c₂: the visits from which exploration grows with their logarithm. */
const EXPLORATION_BASE = 19_652;
/** The noise's concentration over all legal moves. AlphaZero's is about this in chess, shogi and Go. */
const CONCENTRATION = 10;

/** A draw from the gamma distribution, by the method of Marsaglia and Tsang 2000. */
function gammaDraw(shape: number, rng: Rng): number {
  if (shape < 1) return gammaDraw(shape + 1, rng) * (1 - rng.uniform()) ** (1 / shape);
  const d = shape - 1 / 3;
  for (;;) {
    const x = rng.normal();
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(1 - rng.uniform()) < (x * x) / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}

/** Takes the edge with the most Q + c · P · √N / (1 + n). An edge that has not been taken counts as the worst. */
export class PuctStrategy implements Strategy {
  constructor(
    private readonly tree: Tree<unknown>,
    private readonly settings: Puct,
  ) {}

  begin(_: number, rng: Rng): void {
    const { noise } = this.settings;
    if (noise === 0) return;
    const { tree } = this;
    const edges = tree.rootEdges();
    const draws = edges.map(() => gammaDraw(CONCENTRATION / edges.length, rng));
    const total = draws.reduce((sum, draw) => sum + draw);
    edges.forEach((edge, i) => tree.setPrior(edge, (1 - noise) * tree.prior(edge) + (noise * draws[i]) / total));
  }

  select(node: number): number {
    const { tree } = this;
    const first = node + tree.head;
    const end = tree.endEdge(node);
    let count = 1;
    let sum = tree.estimate(node);
    let low = Infinity;
    let high = -Infinity;
    for (let edge = first; edge < end; edge++) {
      if (tree.visits(edge) === 0 || tree.isLost(edge)) continue;
      count += tree.visits(edge);
      sum += tree.visits(edge) * tree.value(edge);
      low = Math.min(low, tree.value(edge));
      high = Math.max(high, tree.value(edge));
    }
    low = Math.min(low, sum / count);
    const spread = Math.max(Math.max(high, sum / count) - low, this.settings.leastSpread);
    const weight = Math.sqrt(count) * (this.settings.exploration + Math.log(1 + (count + 1) / EXPLORATION_BASE));
    let best = first;
    let bestScore = -Infinity;
    for (let edge = first; edge < end; edge++) {
      const known = tree.visits(edge) > 0 ? (tree.value(edge) - low) / spread : 0;
      const score = known + (weight * tree.prior(edge)) / (1 + tree.visits(edge));
      if (score <= bestScore || tree.isLost(edge)) continue;
      best = edge;
      bestScore = score;
    }
    return best;
  }

  conclude(policy: Float32Array, rng: Rng): number {
    const { tree } = this;
    const all = tree.rootEdges();
    const open = all.some((edge) => !tree.isLost(edge)) ? all.filter((edge) => !tree.isLost(edge)) : all;
    const isVisited = open.some((edge) => tree.visits(edge) > 0);
    const share = (edge: number): number => (isVisited ? tree.visits(edge) : tree.prior(edge));
    const total = open.reduce((sum, edge) => sum + share(edge), 0);
    const { temperature } = this.settings;
    let best = NONE;
    let bestScore = -Infinity;
    for (const edge of open) {
      policy[tree.move(edge)] = total > 0 ? share(edge) / total : 1 / open.length;
      const luck = temperature > 0 ? -temperature * Math.log(-Math.log(1 - rng.uniform())) : 0;
      const score = Math.log(share(edge)) + luck;
      if (best !== NONE && (score < bestScore || (score === bestScore && tree.value(edge) <= tree.value(best))))
        continue;
      best = edge;
      bestScore = score;
    }
    return best;
  }
}
