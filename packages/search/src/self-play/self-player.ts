import type { CompiledRuntimeName, Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { rngFrom, type Referee } from '@rl/envs/internal';
import type { NdArray, State } from '@rl/tensor';
import type { Evaluator } from '../core/evaluator.js';
import { networkEvaluator, type NetworkEvaluator } from '../evaluators/network.js';
import { refereeFor } from '../game.js';
import { playDuel, type Pairing } from './duel.js';
import { playPositions, type Played } from './positions.js';
import { Table, type GameRecord, type TableSettings } from './table.js';

/** In the order of the program's. */
export type Weights = readonly NdArray[];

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

export interface PlayOrder {
  readonly weights: Weights;
  readonly games: readonly GameRecord[];
}

export interface DuelOrder {
  readonly challenger: Weights;
  readonly holder: Weights;
  /** Tells this duel's draws from those of others. */
  readonly number: number;
  readonly pairings: readonly Pairing[];
}

/** Players who have learned to avoid the end of a game that has no `maxSteps` are cut off after so many moves each. */
const MOST_TURNS = 5000;

/** Plays a game against itself on this thread. It keeps nothing between orders, so any thread may take any of them. */
export class SelfPlayer {
  private readonly referee: Referee;
  private readonly tables: Table[] = [];
  private readonly networks: NetworkEvaluator[] = [];

  /** @param pulse - Called after each batch of leaves. */
  constructor(
    private readonly game: EnvDefinition,
    private readonly settings: SelfPlaySettings,
    private readonly pulse: () => void = () => {},
  ) {
    this.referee = refereeFor(game);
  }

  play({ weights, games }: PlayOrder): Played {
    const { steps, discount, lambda } = this.settings;
    return playPositions(this.takeTables(games.length), games, {
      referee: this.referee,
      view: this.game.rules!.observation,
      evaluate: this.evaluator(0, weights),
      rng: rngFrom(this.settings.rng).split('games'),
      ...{ steps, discount, lambda },
    });
  }

  duel({ challenger, holder, number, pairings }: DuelOrder): number[] {
    return playDuel(this.takeTables(pairings.length), pairings, {
      challenger: this.evaluator(0, challenger),
      holder: this.evaluator(1, holder),
      rng: rngFrom(this.settings.rng).split('duel', number),
    });
  }

  ready(): void {}

  close(): void {
    for (const network of this.networks.splice(0)) network.close();
  }

  private takeTables(count: number): Table[] {
    const settings = { ...this.settings, maxSteps: this.game.maxSteps ?? MOST_TURNS };
    while (this.tables.length < count) this.tables.push(new Table(this.referee, settings));
    return this.tables.slice(0, count);
  }

  private evaluator(place: number, weights: Weights): Evaluator {
    const { program, runtime } = this.settings;
    const network = (this.networks[place] ??= networkEvaluator({ game: this.game, program, runtime }));
    network.setWeights(Object.fromEntries(program.weights.map(({ name }, i) => [name, weights[i]])));
    return (leaves) => {
      network(leaves);
      this.pulse();
    };
  }
}
