/** Eight float64 children fill one cache line, so a walk touches a third as many lines as in a binary tree. */
const FAN = 8;
const SHIFT = 3;

/**
 * Masses at the leaves, with their sum and their least positive value at every node. A node is always recomputed from
 * its children, so no error builds up and the tree depends only on the present masses.
 */
export class SegmentTree {
  /** Read masses here. To change many in a row, write them here and call `refreshRange`. */
  readonly leaves: Float64Array;
  /** By level, from the leaves to the root. Each is padded with empty nodes to a multiple of the fan-out. */
  private readonly sums: Float64Array[] = [];
  private readonly minima: Float64Array[] = [];

  constructor(capacity: number) {
    this.leaves = new Float64Array(FAN * Math.ceil(capacity / FAN));
    this.sums.push(this.leaves);
    this.minima.push(this.leaves);
    for (let nodes = this.leaves.length / FAN; ; nodes = Math.ceil(nodes / FAN)) {
      const padded = FAN * Math.ceil(nodes / FAN);
      this.sums.push(new Float64Array(padded));
      this.minima.push(new Float64Array(padded).fill(Infinity));
      if (nodes === 1) break;
    }
  }

  get total(): number {
    return this.sums[this.sums.length - 1][0];
  }

  /** The least positive mass; infinite if there is none. */
  get minimum(): number {
    return this.minima[this.minima.length - 1][0];
  }

  /** Gives these leaves these masses, in order. */
  set(slots: Int32Array, masses: Float64Array): void {
    this.setLeaves(slots, masses);
    const { sums } = this;
    for (let level = 1; level < sums.length; level++) sumAbove(slots, SHIFT * level, sums[level - 1], sums[level]);
  }

  /** Recomputes what lies above `count` leaves from `slot` up. */
  refreshRange(slot: number, count: number): void {
    const { sums, minima } = this;
    for (let level = 1, first = slot, last = slot + count - 1; level < sums.length; level++) {
      first >>= SHIFT;
      last >>= SHIFT;
      for (let node = first; node <= last; node++) {
        sums[level][node] = sumBelow(sums[level - 1], node);
        minima[level][node] = minimumBelow(minima[level - 1], node);
      }
    }
  }

  /**
   * For each target, finds the first leaf with a mass at which the running sum reaches it. The total must be positive.
   * The walks go down side by side, so that their cache misses overlap.
   *
   * @param targets - From 0 to the total. They are overwritten.
   */
  find(targets: Float64Array, slots: Int32Array): void {
    slots.fill(0);
    for (let level = this.sums.length - 2; level >= 0; level--) descend(this.sums[level], targets, slots);
  }

  private setLeaves(slots: Int32Array, masses: Float64Array): void {
    const { leaves } = this;
    const parentMinima = this.minima[1];
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      const before = leaves[slot];
      const least = parentMinima[slot >> SHIFT];
      leaves[slot] = masses[i];
      if (before === least || masses[i] < least) this.refreshMinimaAbove(slot);
    }
  }

  /** Most changes leave the minimum of a node as it was, and then those above it too. */
  private refreshMinimaAbove(slot: number): void {
    const { minima } = this;
    for (let level = 1, node = slot >> SHIFT; level < minima.length; level++, node >>= SHIFT) {
      const least = minimumBelow(minima[level - 1], node);
      if (least === minima[level][node]) return;
      minima[level][node] = least;
    }
  }
}

/** Recomputes the parents that lie above these leaves. */
function sumAbove(slots: Int32Array, shift: number, children: Float64Array, parents: Float64Array): void {
  const nodes = children.length >> SHIFT;
  // Near the root the paths meet, and doing each node once is less work than following each path.
  const isDense = nodes <= slots.length;
  for (let i = 0, count = isDense ? nodes : slots.length; i < count; i++) {
    const node = isDense ? i : slots[i] >> shift;
    parents[node] = sumBelow(children, node);
  }
}

function sumBelow(sums: Float64Array, node: number): number {
  const at = node << SHIFT;
  return (
    sums[at] +
    sums[at + 1] +
    (sums[at + 2] + sums[at + 3]) +
    (sums[at + 4] + sums[at + 5] + (sums[at + 6] + sums[at + 7]))
  );
}

function minimumBelow(minima: Float64Array, node: number): number {
  let least = Infinity;
  for (let child = node << SHIFT, end = child + FAN; child < end; child++) {
    if (minima[child] < least && minima[child] > 0) least = minima[child];
  }
  return least;
}

/** Takes each walk one level down, by halving the children three times. A branch here would be a coin toss. */
function descend(sums: Float64Array, targets: Float64Array, nodes: Int32Array): void {
  for (let i = 0; i < nodes.length; i++) {
    let child = nodes[i] << SHIFT;
    let target = targets[i];
    let left = sums[child] + sums[child + 1] + (sums[child + 2] + sums[child + 3]);
    let goRight = +(left < target);
    child += goRight << 2;
    target -= goRight * left;
    left = sums[child] + sums[child + 1];
    goRight = +(left < target);
    child += goRight << 1;
    target -= goRight * left;
    left = sums[child];
    goRight = +(left < target);
    child += goRight;
    targets[i] = target - goRight * left;
    nodes[i] = child;
    if (sums[child] === 0) leaveEmpty(sums, targets, nodes, i);
  }
}

/** A walk comes to an empty child only with a target of 0, or with one that rounding has put just past a mass. */
function leaveEmpty(sums: Float64Array, targets: Float64Array, nodes: Int32Array, i: number): void {
  const first = nodes[i] & -FAN;
  let child = nodes[i];
  while (child > first && sums[child] === 0) child--;
  targets[i] = sums[child];
  while (sums[child] === 0) child++;
  nodes[i] = child;
}
