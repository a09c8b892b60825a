import type { RuntimeName } from '@rl/runtime';
import type { PeerName } from './peer.js';

export const GROUPS = ['env', 'stepMdp', 'collector', 'buffer', 'value', 'loss', 'update', 'train'] as const;

/** What the command line chose. */
export interface Settings {
  readonly eager: RuntimeName;
  readonly compiled: RuntimeName;
  readonly threads: number;
}

/** An operation to time, with any untimed work between its calls. */
export interface Workload {
  /** A promise that it returns is awaited. */
  run(): unknown;
  reset?(): void;
  close?(): void | Promise<void>;
}

/** A call to one of a peer's functions in benchmarks/peers. */
export interface PeerCall {
  readonly peer: PeerName;
  readonly workload: string;
  readonly options: object;
  /** Tells apart several calls to one peer, such as its eager and compiled modes. */
  readonly variant?: string;
  /** It runs only with `--extra`, or if `--peer` names its peer. */
  readonly extra?: boolean;
}

/** What a training run reports, ours or a peer's. */
export interface Trained {
  readonly trainSeconds: number;
  readonly returnMean: number;
  readonly updates: number;
}

/** What `rl train` also reports. */
export interface OwnRun extends Trained {
  readonly steps: number;
  readonly weightsSha256: string;
}

/** What names a row in every report. */
export interface RowLabel {
  /** TorchRL's name for it, where it has one. */
  readonly name: string;
  readonly group: (typeof GROUPS)[number];
  readonly mode?: 'eager' | 'compiled';
  /** How our work differs from the peer's. */
  readonly note?: string;
  /** In place of `--threads`, for us and for the peers. */
  readonly threads?: number;
}

/** One line of the benchmark that times an operation. */
export interface TimedRow extends RowLabel {
  /** The peers' ways to do the same work. The ratio is to the fastest. */
  readonly rivals: readonly PeerCall[];
  /** Another way of our own to do it, which takes turns like a peer. */
  readonly baseline?: { readonly name: string; prepare(): Promise<Workload> };
  /** Neighbouring rows of one family keep what the peers have compiled. */
  readonly family?: string;
  /** Numbers that both sides must agree on before they are compared. */
  readonly check?: PeerCall & { ours(): readonly number[] };
  /** The operations of one call's matrix products. With them, the row reports its share of the cores' peak. */
  readonly flops?: number;
  /** It runs with the row's runtime chosen. */
  prepare(): Workload | Promise<Workload>;
}

/** One line of the benchmark that times whole training runs. */
export interface TrainingRow extends RowLabel {
  readonly rivals: readonly PeerCall[];
  /** Another way of our own to make the run, which takes turns like a peer and must give the same weights. */
  readonly baseline?: { readonly name: string; train(seed: number, settings: Settings): OwnRun };
  train(seed: number, settings: Settings, nodeFlags?: readonly string[]): OwnRun;
}

export type Row = TimedRow | TrainingRow;

/** The settings with which a row runs. */
export const settingsFor = ({ threads }: RowLabel, settings: Settings): Settings => ({
  ...settings,
  threads: threads ?? settings.threads,
});

/** A row cannot run on this machine. The message says what is missing. */
export class Missing extends Error {}

/** Runs `body` on each of some inputs in turn, so that no call sees what the one before saw. */
export function cycling<Input>(count: number, make: () => Input, body: (input: Input) => unknown): Workload['run'] {
  const inputs = Array.from({ length: count }, make);
  let calls = 0;
  return () => body(inputs[calls++ % count]);
}
