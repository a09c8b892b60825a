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
}

/** What a training run reports, ours or a peer's. */
export interface Trained {
  readonly trainSeconds: number;
  readonly returnMean: number;
  readonly updates: number;
}

/** What names a row in every report. */
export interface RowLabel {
  /** TorchRL's name for it, where it has one. */
  readonly name: string;
  readonly group: (typeof GROUPS)[number];
  readonly mode?: 'eager' | 'compiled';
  /** How our work differs from the peer's. */
  readonly note?: string;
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
  /** It runs with the row's runtime chosen. */
  prepare(): Workload | Promise<Workload>;
}

/** One line of the benchmark that times whole training runs. */
export interface TrainingRow extends RowLabel {
  readonly rivals: readonly PeerCall[];
  train(seed: number, settings: Settings): Trained;
}

export type Row = TimedRow | TrainingRow;

/** A row cannot run on this machine. The message says what is missing. */
export class Missing extends Error {}

/** Runs `body` on each of some inputs in turn, so that no call sees what the one before saw. */
export function cycling<Input>(count: number, make: () => Input, body: (input: Input) => unknown): Workload['run'] {
  const inputs = Array.from({ length: count }, make);
  let calls = 0;
  return () => body(inputs[calls++ % count]);
}
