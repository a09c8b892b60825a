import type { Episode } from '@rl/collectors';
import type { Awaitable } from '@rl/envs';
import { isPromise } from '@rl/envs/internal';
import type { GameRecord, Played, Positions, SelfPlayers, Weights } from '@rl/search/internal';
import { ndarray, TensorDict, type State } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { StepSource } from '../loop.js';

/** The games that a run has in progress. They change only once a whole batch has been played. */
export class SelfPlayGames implements StepSource {
  readonly ready = Promise.resolve();
  steps = 0;
  readonly inexact = undefined;
  private games: readonly GameRecord[];
  private episodes: Episode[] = [];

  constructor(
    private readonly threads: SelfPlayers,
    private readonly sizes: { readonly envs: number; readonly stepsPerEnv: number },
  ) {
    this.games = Array.from({ length: sizes.envs }, (_, stream) => ({ stream, number: 0, moves: null }));
  }

  get activity(): number {
    return this.threads.activity;
  }

  /** Workers have begun by the time that it returns. */
  nextBatch(weights: Weights): Awaitable<TensorDict<Positions>> {
    const played = this.threads.play({ weights, games: this.games });
    return isPromise(played) ? played.then((shares) => this.accept(shares)) : this.accept(played);
  }

  takeEpisodes(): Episode[] {
    return this.episodes.splice(0);
  }

  async abandon(): Promise<boolean> {
    await this.threads.close();
    return true;
  }

  saveState(): State {
    const games = this.games.map(({ number, moves }) => ({ number, moves: moves && ndarray(Int32Array.from(moves)) }));
    return { steps: this.steps, games };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the games in progress', state, ['steps', 'games']);
    this.games = saved.list('games', this.sizes.envs).map((entry, stream) => {
      const game = new StateReader('a game in progress', entry, ['number', 'moves']);
      const moves = game.value('moves') === null ? null : [...game.array('moves', 'int32').data];
      return { stream, number: game.counter('number'), moves };
    });
    this.steps = saved.counter('steps');
  }

  private accept(shares: readonly Played[]): TensorDict<Positions> {
    const { envs, stepsPerEnv } = this.sizes;
    const episodes = shares
      .flatMap(({ finished }) => finished)
      .map(({ stream, step, ...game }) => ({ ...game, streamId: stream, endStep: this.steps + step * envs }));
    this.episodes.push(...episodes.sort((a, b) => a.endStep - b.endStep || a.streamId - b.streamId));
    this.games = shares.flatMap(({ games }) => games);
    this.steps += envs * stepsPerEnv;
    return TensorDict.concatenate(
      shares.map(({ positions, games }) => new TensorDict(positions, [games.length * stepsPerEnv])),
    );
  }
}
