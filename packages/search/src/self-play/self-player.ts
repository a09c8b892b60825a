import { GuardError, type CompiledRuntimeName, type Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { rngFrom, type Referee } from '@rl/envs/internal';
import type { NdArray, State } from '@rl/tensor';
import type { Evaluator, Leaf } from '../core/evaluator.js';
import { networkEvaluator, type NetworkEvaluator } from '../evaluators/network.js';
import { refereeFor, type Game } from '../game.js';
import { playDuel, type Pairing } from './duel.js';
import { withNamedFailures } from './named-failures.js';
import { playPositions, type Played } from './positions.js';
import { Table, type GameRecord, type TableSettings } from './table.js';

/** By their names in the program. */
export type Weights = Readonly<Record<string, NdArray>>;

/** What stays the same throughout a run. It is plain data. */
export interface SelfPlaySettings extends Omit<TableSettings, 'maxSteps'> {
  /** As `networkEvaluator` takes it. */
  readonly program: Program;
  readonly runtime: CompiledRuntimeName;
  /** The saved state of the generator that all draws derive from. */
  readonly rng: State;
  /** The moves of each stream in a batch. */
  readonly steps: number;
  readonly lambda: number;
}

interface Order {
  /** The usual size of a value, of which the method's `leastSpread` is a share. */
  readonly unit: number;
}

export interface PlayOrder extends Order {
  readonly weights: Weights;
  readonly games: readonly GameRecord[];
}

export interface DuelOrder extends Order {
  readonly challenger: Weights;
  readonly holder: Weights;
  /** Tells this duel's draws from those of others. */
  readonly number: number;
  readonly pairings: readonly Pairing[];
}

/** Players who have learned to avoid the end of a game that has no `maxSteps` are cut off after so many moves each. */
const MOST_TURNS = 5000;

/** A logit that is out of range turns those of all legal moves into NaN. */
const isSound = ({ actionMask, logits, values }: Leaf): boolean =>
  !Number.isNaN(logits[actionMask.indexOf(1)]) && values.every(Number.isFinite);

/** Plays a game against itself on this thread. It keeps nothing between orders, so any thread may take any of them. */
export class SelfPlayer {
  private readonly game: Game;
  private readonly maxSteps: number;
  private readonly referee: Referee;
  private tables: Table[] = [];
  /** That of the tables. */
  private unit = 1;
  private readonly networks: NetworkEvaluator[] = [];

  /** @param pulse - Called after each batch of leaves. */
  constructor(
    { rules, maxSteps = MOST_TURNS }: EnvDefinition,
    private readonly settings: SelfPlaySettings,
    private readonly pulse: () => void = () => {},
  ) {
    this.game = { rules: withNamedFailures(rules!) };
    this.maxSteps = maxSteps;
    this.referee = refereeFor(this.game);
  }

  play({ weights, unit, games }: PlayOrder): Played {
    const { steps, discount, lambda } = this.settings;
    return playPositions(this.takeTables(games.length, unit), games, {
      referee: this.referee,
      view: this.game.rules!.observation,
      evaluate: this.evaluator(0, weights),
      rng: rngFrom(this.settings.rng).split('games'),
      ...{ steps, discount, lambda },
    });
  }

  duel({ challenger, holder, unit, number, pairings }: DuelOrder): number[] {
    return playDuel(this.takeTables(pairings.length, unit), pairings, {
      challenger: this.evaluator(0, challenger),
      holder: this.evaluator(1, holder),
      rng: rngFrom(this.settings.rng).split('duel', number),
    });
  }

  /** Compiles the network, which a worker may take longer over than over a step. */
  ready(): void {
    this.network(0);
  }

  close(): void {
    for (const network of this.networks.splice(0)) network.close();
  }

  private takeTables(count: number, unit: number): Table[] {
    if (unit !== this.unit) this.tables = [];
    this.unit = unit;
    const { method } = this.settings;
    const scaled = { ...method, leastSpread: method.leastSpread * unit };
    const settings = { ...this.settings, method: scaled, maxSteps: this.maxSteps };
    while (this.tables.length < count) this.tables.push(new Table(this.referee, settings));
    return this.tables.slice(0, count);
  }

  private network(place: number): NetworkEvaluator {
    const { program, runtime } = this.settings;
    return (this.networks[place] ??= networkEvaluator({ game: this.game, program, runtime }));
  }

  private evaluator(place: number, weights: Weights): Evaluator {
    const network = this.network(place);
    network.setWeights(weights);
    const evaluate: Evaluator = (leaves) => {
      network(leaves);
      if (!leaves.every(isSound)) throw new GuardError("The network's output is not finite.");
      this.pulse();
    };
    return Object.assign(evaluate, { rows: network.rows });
  }
}
