import { checkReplay, type Replay } from '@rl/envs/replay';
import * as v from 'valibot';
import { Connection } from './connection.js';
import { GameError } from './errors.js';
import { CHECK } from './reports.js';
import type { Check, Game, SealedPolicy } from './types.js';

/** One game in a worker that can reach neither the page, its storage nor the network. Its code runs at the first call. */
export class Sandbox {
  private readonly connection: Connection;

  constructor(private readonly game: Game) {
    this.connection = new Connection({ source: game.source });
  }

  /** The checks of `rl check-env`. A game that does not even load gives a check with that error. */
  async check(): Promise<Check> {
    const { connection, game } = this;
    try {
      const check = await connection.ask({ kind: 'check', game }, (answer) => v.parse(CHECK, answer));
      const errors = check.errors.map((problem) => connection.located(problem));
      const warnings = check.warnings.map((problem) => connection.located(problem));
      return { ...check, errors, warnings };
    } catch (error) {
      if (error instanceof GameError) return { errors: [connection.located(error)], warnings: [] };
      throw error;
    }
  }

  /** One episode, played by a policy or else at random. A long or slow one is cut short. */
  episode({ policy, seed = 0 }: { readonly policy?: SealedPolicy; readonly seed?: number } = {}): Promise<Replay> {
    return this.connection.ask({ kind: 'episode', game: this.game, policy, seed }, checkReplay);
  }

  /** Ends the worker at once, whatever the game is doing. Pending and later calls reject with an `AbortError`. */
  close(): void {
    this.connection.close();
  }
}
