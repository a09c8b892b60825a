import type { Episode } from '@rl/collectors';
import type { Awaitable } from '@rl/envs';
import type { GameRecord, Played, Positions, SelfPlayers, Weights } from '@rl/search/internal';
import { ndarray, TensorDict, type State } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { StepSource } from '../loop.js';

/** The games that a run has in progress. They change only once a whole batch is accepted. */
export class SelfPlayGames implements StepSource {
  readonly ready = Promise.resolve();
  steps = 0;
  readonly inexact = undefined;
  private games: readonly GameRecord[];
  private episodes: Episode[] = [];
  /** Those of a batch that has been begun. The run learns meanwhile, so one that fails needs them to be repeated. */
  private weights?: Weights;
  private isChanging = false;

  constructor(
    private readonly threads: SelfPlayers,
    private readonly sizes: { readonly envs: number; readonly stepsPerEnv: number },
  ) {
    this.games = Array.from({ length: sizes.envs }, (_, stream) => ({ stream, number: 0, moves: null }));
  }

  get activity(): number {
    return this.threads.activity;
  }

  /** Plays the next batch. Workers have begun by the time that it returns. */
  play(weights: Weights, unit: number): Awaitable<Played[]> {
    this.weights ??= weights;
    return this.threads.play({ weights: this.weights, unit, games: this.games });
  }

  /** Moves the games on to where a batch left them, and gives its positions. */
  accept(shares: readonly Played[]): TensorDict<Positions> {
    const { envs, stepsPerEnv } = this.sizes;
    const episodes = shares
      .flatMap(({ finished }) => finished)
      .map(({ stream, step, ...game }) => ({ ...game, streamId: stream, endStep: this.steps + step * envs }));
    this.episodes = this.episodes.concat(episodes.sort((a, b) => a.endStep - b.endStep || a.streamId - b.streamId));
    this.games = shares.flatMap(({ games }) => games);
    this.steps += envs * stepsPerEnv;
    this.weights = undefined;
    return TensorDict.concatenate(
      shares.map(({ positions, games }) => new TensorDict(positions, [games.length * stepsPerEnv])),
    );
  }

  /** Does some work that changes the run. If it does not come to its end, the run is not saved. */
  change(work: () => void): void {
    this.isChanging = true;
    work();
    this.isChanging = false;
  }

  takeEpisodes(): Episode[] {
    return this.episodes.splice(0);
  }

  async abandon(): Promise<boolean> {
    await this.threads.close();
    return !this.isChanging;
  }

  saveState(): State {
    const games = this.games.map(({ number, moves }) => ({ number, moves: moves && ndarray(Int32Array.from(moves)) }));
    return { steps: this.steps, games, weights: this.weights ?? null };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the games in progress', state, ['steps', 'games', 'weights']);
    this.games = saved.list('games', this.sizes.envs).map((entry, stream) => {
      const game = new StateReader('a game in progress', entry, ['number', 'moves']);
      const moves = game.value('moves') === null ? null : [...game.array('moves', 'int32').data];
      return { stream, number: game.counter('number'), moves };
    });
    this.steps = saved.counter('steps');
    this.weights = state.weights === null ? undefined : (saved.record('weights') as Weights);
  }
}
