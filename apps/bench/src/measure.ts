import * as tf from '@tensorflow/tfjs-core';
import { profile, useRuntime } from '@rl/runtime';
import { messageOf } from '@rl/tensor/internal';
import type { Peer, PeerName } from './peer.js';
import type { Omission, PeerResult, RowResult } from './result.js';
import { Missing, settingsFor, type PeerCall, type Row, type Settings, type TimedRow, type Trained } from './row.js';
import type { OwnRun, TrainingRow, Workload } from './row.js';
import { mean, median } from './statistics.js';
import { contestant, takeTurns, type Contestant } from './timing.js';

const TURN_SECONDS = { usual: 0.1, withWorkers: 0.5 };
const SEEDS = 5;
const CHECK_TOLERANCE = 2e-3;

type Times = Pick<RowResult, 'seconds' | 'peers' | 'returns' | 'stepsPerSecond' | 'shareOfPeak'>;
/** Makes a rival's training run. */
type Side = (seed: number) => Trained | Promise<Trained>;

const timesOf = (runs: readonly Trained[]): number[] => runs.map((run) => run.trainSeconds);
const returnsOf = (runs: readonly Trained[]): number[] => runs.map((run) => run.returnMean);

/** Sets a row's workload up on its runtime, and frees it and its networks afterwards. */
export async function withWorkload<T>(
  row: TimedRow,
  settings: Settings,
  use: (workload: Workload) => T,
): Promise<Awaited<T>> {
  await useRuntime(settings[row.mode ?? 'compiled'], { threads: settingsFor(row, settings).threads });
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
  const ratios = ours.map((seconds, round) => theirs[round] / seconds);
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
    const { name, group, mode, note, threads } = row;
    try {
      const family = 'family' in row ? row.family : undefined;
      if (!family || family !== this.family) for (const peer of this.peers.values()) await peer.clear();
      this.family = family;
      for (const { peer } of row.rivals) this.peers.get(peer)?.useThreads(settingsFor(row, this.settings).threads);
      const times = await ('train' in row ? this.training(row) : this.timed(row));
      const peers = times.peers.toSorted((a, b) => a.ratio - b.ratio);
      const { peer = null, medianSeconds: peerMedianSeconds = null, ratio = null } = peers.at(0) ?? {};
      return {
        name,
        group,
        mode,
        note,
        threads,
        medianSeconds: median(times.seconds),
        peer,
        peerMedianSeconds,
        ratio,
        ...times,
        peers,
      };
    } catch (error) {
      this.omitted.push({ name, reason: messageOf(error), failed: !(error instanceof Missing) });
      return undefined;
    }
  }

  private noteFailure({ name }: Row, { peer, variant }: Who, error: unknown): void {
    const who = [peer, variant].join(' ').trim();
    this.omitted.push({ name, reason: `${who}: ${messageOf(error)}`, failed: true });
  }

  /** Does something with each rival whose peer was asked for. One that fails is left out. */
  private async eachRival<T>(row: Row, use: (peer: Peer, rival: PeerCall) => Promise<T>): Promise<[PeerCall, T][]> {
    const done: [PeerCall, T][] = [];
    for (const rival of row.rivals.filter(({ peer }) => this.peers.has(peer))) {
      try {
        done.push([rival, await use(this.peers.get(rival.peer)!, rival)]);
      } catch (error) {
        this.noteFailure(row, rival, error);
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
      const peers = rivals.map(([rival], i) => paired(rival, theirs[i], seconds));
      if (!row.flops) return { seconds, peers };
      const { peakFlops } = profile(workload.run, { seconds: TURN_SECONDS.usual });
      return { seconds, peers, shareOfPeak: row.flops / median(seconds) / peakFlops };
    });
  }

  /** Our own other way to make a run, which must arrive at the weights of `ours`. */
  private baselineSide(row: TrainingRow, ours: readonly OwnRun[]): [Who, Side][] {
    const { baseline } = row;
    if (!baseline) return [];
    const settings = settingsFor(row, this.settings);
    if (!this.once) baseline.train(0, settings);
    const train = (seed: number): Trained => {
      const run = baseline.train(seed, settings);
      if (run.weightsSha256 !== ours[seed].weightsSha256) throw new Error(`seed ${seed} gave other weights`);
      return run;
    };
    return [[{ peer: baseline.name }, train]];
  }

  private async training(row: TrainingRow): Promise<Times> {
    const settings = settingsFor(row, this.settings);
    // This run fills the compile cache.
    const first = row.train(0, settings);
    const ours: OwnRun[] = [];
    const sides: [Who, Side][] = [
      ...(await this.eachRival(row, async (peer, { workload, options }) => {
        const prepared = await peer.prepare(workload, options);
        return (seed: number) => prepared.train<Trained>(seed);
      })),
      ...this.baselineSide(row, ours),
    ];
    const rivals = new Set(sides.map(([who, train]) => ({ who, train, runs: [] as Trained[] })));
    // The sides take turns seed by seed, so that a drift of the core's speed affects them all.
    for (let seed = 0; seed < (this.once ? 1 : SEEDS); seed++) {
      ours.push(this.once ? first : row.train(seed, settings));
      for (const rival of rivals) {
        try {
          const run = await rival.train(seed);
          if (run.updates !== first.updates) throw new Error(`it made ${run.updates} updates, and we ${first.updates}`);
          rival.runs.push(run);
        } catch (error) {
          this.noteFailure(row, rival.who, error);
          rivals.delete(rival);
        }
      }
    }
    const seconds = timesOf(ours);
    const peers = [...rivals].map(({ who, runs }) => ({
      ...paired(who, timesOf(runs), seconds),
      returnMean: mean(returnsOf(runs)),
      returns: returnsOf(runs),
    }));
    return { seconds, peers, returns: returnsOf(ours), stepsPerSecond: first.steps / median(seconds) };
  }
}
