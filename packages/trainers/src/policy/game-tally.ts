import type { AsyncEnv, EnvDefinition, StepResult } from '@rl/envs';
import { copyOfDefinition, gameRules, isPromise } from '@rl/envs/internal';

/** How many games ended in each way. */
interface Counts {
  readonly wins: number;
  readonly draws: number;
  readonly losses: number;
  readonly unfinished?: number;
}

/** Whether episodes end in a win, a draw or a loss. Those of one player who plays for a score do not. */
export function canBeWon(env: EnvDefinition): boolean {
  const rules = gameRules(env);
  return env.createAgainst !== undefined || (rules !== undefined && rules.score === undefined);
}

/** Counts how games end. A return cannot tell: a player who leads the mean of the others may still be second. */
export class GameTally {
  /** The game, with instances that report here. */
  readonly env: EnvDefinition;
  private readonly ended = { wins: 0, draws: 0, losses: 0 };

  constructor(game: EnvDefinition) {
    this.env = { ...copyOfDefinition(game), create: (rng) => this.watch(game.create(rng)) };
  }

  /** @param episodes - How many games were played, whether they ended or were cut off. */
  read(episodes: number): Counts {
    const { wins, draws, losses } = this.ended;
    const unfinished = episodes - wins - draws - losses;
    return { wins, draws, losses, ...(unfinished > 0 && { unfinished }) };
  }

  private watch(env: AsyncEnv): AsyncEnv {
    const count = (result: StepResult): StepResult => {
      if (!result?.terminated) return result;
      const standing = result.standing ?? result.reward;
      this.ended[standing > 0 ? 'wins' : standing < 0 ? 'losses' : 'draws']++;
      return result;
    };
    return {
      reset: () => env.reset(),
      step(action) {
        const result = env.step(action);
        return isPromise(result) ? result.then(count) : count(result);
      },
      saveState: () => env.saveState(),
      restoreState: (state) => env.restoreState(state),
      close: () => env.close(),
    };
  }
}
