import { KEYS, Rng, UsageError, type Fields, type NdArray, type TypedArray } from '@rl/tensor';
import { entryAt, leafSpecs, messageOf, throwSite } from '@rl/tensor/internal';
import { observationWriter, type ObservationWriter } from '../../batch/observation-writer.js';
import { bufferFor } from '../../defined-env.js';
import type { EnvDefinition } from '../../env.js';
import { RULE_NAMES, type GameRules } from '../../games/game-rules.js';
import { Referee } from '../../games/referee.js';
import { isValueProblem } from '../../value-problem.js';

/** What the checks need of a game's definition. */
export type CheckedGame = Pick<EnvDefinition, 'rules' | 'maxSteps'>;

/** The functions of a game's rules. */
export type RuleName = (typeof RULE_NAMES)[number];

/** Reading so many numbers of a view, or asking about so many moves, counts as much work as one move. */
const NUMBERS_PER_MOVE = 32;

const FLOAT = new Float64Array(1);
const WORDS = new Int32Array(FLOAT.buffer);
const { imul } = Math;

/** Adds a number to a hash. 0 and −0 are the same. */
export function mix(hash: number, value: number): number {
  let word = value | 0;
  if (word !== value) {
    FLOAT[0] = value;
    word = WORDS[0] ^ imul(WORDS[1], 0x9e3779b1);
  }
  const product = imul(hash ^ word, 0x85ebca6b) + 0x6b43a9b5;
  return product ^ (product >>> 15);
}

/** Adds a list of numbers to a hash. */
export function mixAll(hash: number, values: ArrayLike<number>): number {
  for (let i = 0; i < values.length; i++) hash = mix(hash, values[i]);
  return hash;
}

/** A game's rules under examination. It knows which of them is running, and how much work they have done. */
export class GameProbe {
  readonly rules: GameRules;
  readonly referee: Referee;
  /** The moves of one player after which a game is cut off. */
  readonly maxSteps: number;
  /** The latest view, with one array for each leaf. */
  readonly view: readonly TypedArray[];
  /** The latest legal moves. */
  readonly mask: Uint8Array;
  /** Chooses the random moves. */
  readonly rng = new Rng(0);
  /** The function that was called last. */
  running: RuleName = 'reset';
  /** A hash of which game that call was about, and of how far it had come. */
  moment = 0;
  /** How many calls there have been. */
  calls = 0;
  /** In moves. The checks stop by this and not by the clock, so that they find the same on every machine. */
  work = 0;
  private readonly writer: ObservationWriter;

  constructor({ rules, maxSteps }: CheckedGame) {
    if (!rules) throw new UsageError('This environment is not a game. Define it with defineGame().');
    this.rules = rules;
    this.maxSteps = maxSteps ?? Infinity;
    const watched = RULE_NAMES.filter((name) => rules[name]).map((name) => [name, this.watched(name)]);
    this.referee = new Referee({ ...rules, ...Object.fromEntries(watched) }, bufferFor(rules.observation));
    const view = rules.observation.zeros();
    this.writer = observationWriter(rules.observation, view as Fields, [KEYS.observation, 'view']);
    this.view = leafSpecs(rules.observation).map(([path]) => (entryAt(view, path) as NdArray).data);
    this.mask = new Uint8Array(rules.moves);
  }

  /** Fills `view`. */
  observe(state: object, player: number): void {
    this.writer.write(this.referee.observe(state, player), 0);
    for (const { length } of this.view) this.work += length / NUMBERS_PER_MOVE;
  }

  /** Fills `mask`, and returns the number of legal moves. */
  markLegal(state: object, player: number): number {
    this.work += this.mask.length / NUMBERS_PER_MOVE;
    return this.referee.markLegal(state, player, this.mask);
  }

  allows(state: object, move: number, player: number): boolean {
    this.work += 1 / NUMBERS_PER_MOVE;
    return this.referee.allows(state, move, player);
  }

  /** A random one of the moves that `mask` allows. */
  drawFromMask(): number {
    for (;;) {
      const move = this.rng.integer(this.mask.length);
      if (this.mask[move] === 1) return move;
    }
  }

  /** A sentence on what the latest call threw. */
  describeFailure(error: unknown): string {
    const site = isValueProblem(error) ? undefined : throwSite(error);
    return `In a game of random moves, ${this.running} failed${site ? ` at ${site}` : ''}: ${messageOf(error)}`;
  }

  private watched(name: RuleName): (...values: unknown[]) => unknown {
    const rule = this.rules[name] as (...values: unknown[]) => unknown;
    return (...values) => {
      this.running = name;
      this.calls++;
      return rule.apply(this.rules, values);
    };
  }
}
