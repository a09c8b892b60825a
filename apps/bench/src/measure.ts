import * as tf from '@tensorflow/tfjs-core';
import { useRuntime } from '@rl/runtime';
import { messageOf } from '@rl/tensor/internal';
import type { Peer, PeerName } from './peer.js';
import type { Omission, PeerResult, RowResult } from './result.js';
import { Missing, type PeerCall, type Row, type Settings, type TimedRow, type Trained } from './row.js';
import type { TrainingRow, Workload } from './row.js';
import { median } from './statistics.js';
import { contestant, takeTurns, type Contestant } from './timing.js';

const TURN_SECONDS = { usual: 0.1, withWorkers: 0.5 };
/** The peers' runs lie between these, so that a drift of the core's speed affects both sides. */
const SEEDS = { before: [0, 1, 2], after: [3, 4] };
const CHECK_TOLERANCE = 2e-3;

interface Times {
  readonly seconds: readonly number[];
  readonly peers: readonly PeerResult[];
  readonly returns?: readonly number[];
}

/** Sets a row's workload up on its runtime, and frees it and its networks afterwards. */
export async function withWorkload<T>(
  row: TimedRow,
  settings: Settings,
  use: (workload: Workload) => T,
): Promise<Awaited<T>> {
  await useRuntime(settings[row.mode ?? 'compiled'], { threads: settings.threads });
  const workload = await row.prepare();
  try {
    return await use(workload);
  } finally {
    await workload.close?.();
    tf.disposeVariables();
  }
}

type Who = Pick<PeerResult, 'peer' | 'variant'>;

function paired({ peer, variant }: Who, theirs: readonly number[], ours: readonly number[]): PeerResult {
  const ratios = ours.map((seconds, round) => theirs[round % theirs.length] / seconds);
  const spread = [Math.min(...ratios), Math.max(...ratios)] as const;
  return { peer, variant, medianSeconds: median(theirs), ratio: median(ratios), spread };
}

/** Measures rows one after another. Whatever goes wrong with one is noted in `omitted`, and the next still runs. */
export class Measurer {
  readonly omitted: Omission[] = [];
  private family?: string;

  /** @param once - Run each row a single time, with no warm-up, only to show that it works. */
  constructor(
    private readonly settings: Settings,
    private readonly peers: ReadonlyMap<PeerName, Peer>,
    private readonly once: boolean,
  ) {}

  async measure(row: Row): Promise<RowResult | undefined> {
    const { name, group, mode, note } = row;
    try {
      const family = 'family' in row ? row.family : undefined;
      if (!family || family !== this.family) for (const peer of this.peers.values()) await peer.clear();
      this.family = family;
      const times = await ('train' in row ? this.training(row) : this.timed(row));
      const [fastest] = times.peers.toSorted((a, b) => a.ratio - b.ratio) as (PeerResult | undefined)[];
      const { peer = null, medianSeconds: peerMedianSeconds = null, ratio = null } = fastest ?? {};
      return {
        name,
        group,
        mode,
        note,
        medianSeconds: median(times.seconds),
        peer,
        peerMedianSeconds,
        ratio,
        ...times,
      };
    } catch (error) {
      this.omitted.push({ name, reason: messageOf(error), failed: !(error instanceof Missing) });
      return undefined;
    }
  }

  /** Does something with each rival whose peer was asked for. One that fails is left out. */
  private async eachRival<T>(row: Row, use: (peer: Peer, rival: PeerCall) => Promise<T>): Promise<[PeerCall, T][]> {
    const done: [PeerCall, T][] = [];
    for (const rival of row.rivals.filter(({ peer }) => this.peers.has(peer))) {
      try {
        done.push([rival, await use(this.peers.get(rival.peer)!, rival)]);
      } catch (error) {
        const who = [rival.peer, rival.variant].join(' ').trim();
        this.omitted.push({ name: row.name, reason: `${who}: ${messageOf(error)}`, failed: true });
      }
    }
    return done;
  }

  private async check({ check }: TimedRow): Promise<void> {
    const peer = check && this.peers.get(check.peer);
    if (!peer) return;
    const theirs = await (await peer.prepare(check.workload, check.options)).once<number[]>();
    const ours = check.ours();
    if (theirs.every((value, i) => Math.abs(ours[i] - value) <= CHECK_TOLERANCE * Math.abs(value))) return;
    throw new Error(
      `the two sides do different work: ours gives ${ours.join(', ')}, and the peer ${theirs.join(', ')}`,
    );
  }

  private timed(row: TimedRow): Promise<Times> {
    return withWorkload(row, this.settings, async (workload) => {
      await this.check(row);
      const rivals: [Who, Contestant][] = await this.eachRival(
        row,
        async (peer, { workload: name, options }): Promise<Contestant> => {
          const { turn } = await peer.prepare(name, options);
          await turn(0);
          return turn;
        },
      );
      const baseline = await row.baseline?.prepare();
      if (baseline) rivals.push([{ peer: row.baseline!.name }, contestant(baseline)]);
      const all = [contestant(workload), ...rivals.map(([, turn]) => turn)];
      const turnSeconds = row.group === 'collector' ? TURN_SECONDS.withWorkers : TURN_SECONDS.usual;
      const turns = this.once ? Promise.all(all.map(async (turn) => [await turn(0)])) : takeTurns(all, turnSeconds);
      const [seconds, ...theirs] = await turns.finally(() => baseline?.close?.());
      return { seconds, peers: rivals.map(([rival], i) => paired(rival, theirs[i], seconds)) };
    });
  }

  private async training(row: TrainingRow): Promise<Times> {
    const train = (seed: number): Trained => row.train(seed, this.settings);
    // This run fills the compile cache.
    const first = train(0);
    const runs = this.once ? [first] : SEEDS.before.map(train);
    const rivals = await this.eachRival(row, async (peer, { workload, options }) => {
      const run = await (await peer.prepare(workload, options)).once<Trained>();
      if (run.updates !== first.updates) throw new Error(`it made ${run.updates} updates, and we ${first.updates}`);
      return run;
    });
    if (!this.once) runs.push(...SEEDS.after.map(train));
    const seconds = runs.map((run) => run.trainSeconds);
    const peers = rivals.map(([rival, { trainSeconds, returnMean }]) => ({
      ...paired(rival, [trainSeconds], seconds),
      returnMean,
    }));
    return { seconds, peers, returns: runs.map((run) => run.returnMean) };
  }
}
