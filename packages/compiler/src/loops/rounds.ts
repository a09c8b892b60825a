import { readsOf, writesOf, type Home, type Schedule, type Step } from '../schedule/kernel.js';
import { totalWork } from './work.js';

/* Finds the parts of a schedule that do not depend on each other, such as the actor's and the critic's. */

/** Steps that can run in their order while those of other chains do. */
export interface Chain {
  readonly steps: readonly Step[];
  readonly work: number;
}

/** Some light steps, and then independent chains. */
export interface Round {
  readonly first: readonly Step[];
  readonly chains: readonly Chain[];
}

/** A step is light if it takes under a microsecond, or this share of the heaviest kernel beside it. */
const LIGHT = { work: 25_000, share: 1 / 32 };
/** A chain that is this many times shorter than another is not worth keeping apart from it. */
const NEGLIGIBLE = 16;

/** For each step, the earlier ones that it must follow. A variable's old and new values have one home. */
function dependencies(steps: Schedule): Set<number>[] {
  const writer = new Map<Home, number>();
  const readers = new Map<Home, number[]>();
  return steps.map((step, i) => {
    const [read, written] = [readsOf(step).map(({ buffer }) => buffer.home), writesOf(step).map(({ home }) => home)];
    const earlier = new Set([
      ...[...read, ...written].flatMap((home) => writer.get(home) ?? []),
      ...written.flatMap((home) => readers.get(home) ?? []),
    ]);
    for (const home of read) readers.set(home, [...(readers.get(home) ?? []), i]);
    for (const home of written) writer.set(home, i);
    return earlier;
  });
}

/**
 * Cuts a schedule into rounds. A chain grows until a step would join it to another of some length, and that step waits for
 * the next round. Light steps that lead to heavy ones go first, or a shared input would make all of them one chain.
 */
export function findRounds(steps: Schedule): Round[] {
  const needs = dependencies(steps).map((earlier) => [...earlier]);
  const works = steps.map((step) => totalWork([step]));
  const light = Math.max(LIGHT.work, ...works.map((work, i) => (steps[i].kind === 'loop' ? 0 : LIGHT.share * work)));
  const leadsToHeavy = steps.map(() => false);
  for (let i = steps.length - 1; i >= 0; i--)
    if (leadsToHeavy[i] || works[i] >= light) for (const earlier of needs[i]) leadsToHeavy[earlier] = true;

  const done = new Set<number>();
  const stepsAt = (places: readonly number[]): Step[] => places.toSorted((a, b) => a - b).map((i) => steps[i]);
  const rounds: Round[] = [];
  while (done.size < steps.length) {
    const first: number[] = [];
    const chainOf = new Map<number, { places: number[]; work: number }>();
    for (const i of steps.keys()) {
      if (done.has(i) || works[i] >= light || !leadsToHeavy[i] || !needs[i].every((j) => done.has(j))) continue;
      done.add(i);
      first.push(i);
    }
    for (const i of steps.keys()) {
      if (done.has(i) || !needs[i].every((j) => done.has(j) || chainOf.has(j))) continue;
      const joined = [...new Set(needs[i].flatMap((j) => chainOf.get(j) ?? []))].sort((a, b) => b.work - a.work);
      const [chain = { places: [], work: 0 }, ...others] = joined;
      if (others.some(({ work }) => work >= Math.max(light, chain.work / NEGLIGIBLE))) continue;
      for (const j of [i, ...others.flatMap(({ places }) => places)]) {
        chain.places.push(j);
        chain.work += works[j];
        chainOf.set(j, chain);
      }
    }
    for (const i of chainOf.keys()) done.add(i);
    const chains = [...new Set(chainOf.values())].map(({ places, work }) => ({ steps: stepsAt(places), work }));
    rounds.push({ first: stepsAt(first), chains });
  }
  return rounds;
}
