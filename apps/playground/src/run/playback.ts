import { formatShort, Player } from '@rl/viewer';
import { isStop, Sandbox, type Problem } from '../sandbox/index.js';
import type { Run } from './run.js';

/** An episode can last minutes, so after this long it gives way to one of a newer policy. */
const GIVE_WAY_MS = 8000;
/** The sandbox cuts a slow episode short. One that takes this long is probably in an endless loop. */
const OVERDUE_MS = 4000;

/** What a {@link Playback} tells its owner. */
export interface PlaybackListener {
  /** The game has failed while it was played. */
  onFailure(source: string, problem: Problem): void;
  /** `isOverdue` may have changed. */
  onChange(): void;
}

/** Plays one episode after another, by a run's newest policy or else at random. */
export class Playback {
  readonly player = new Player({ onEnd: () => void this.next() });
  /** Whether the game has taken too long over an episode. */
  isOverdue = false;
  private game?: { readonly source: string; readonly run?: Run; readonly sandbox: Sandbox };
  private episodes = 0;
  private isWaiting = false;
  private shown: { readonly latest?: Run['latest']; readonly at: number } = { at: 0 };

  constructor(private readonly listener: PlaybackListener) {}

  /** Runs the game's code. */
  start(source: string, run?: Run): void {
    this.stop('Loading the game…');
    this.game = { source, run, sandbox: new Sandbox({ source }) };
    void this.next();
  }

  /** Ends the game's code, and shows a sentence in its place. */
  stop(note: string): void {
    this.game?.sandbox.close();
    this.game = undefined;
    this.episodes = 0;
    this.isWaiting = false;
    this.player.clear(note);
    this.setOverdue(false);
  }

  /** Moves on to the run's newest policy if it is time to, but never from a step that the user has paused to look at. */
  catchUp(isUrgent: boolean): void {
    const { game, player, shown } = this;
    if (game?.run?.latest === shown.latest || (!player.isPlaying && player.index > 0)) return;
    if (isUrgent || shown.latest === undefined || performance.now() - shown.at >= GIVE_WAY_MS) void this.next();
  }

  private async next(): Promise<void> {
    const { game } = this;
    if (game === undefined || this.isWaiting) return;
    this.isWaiting = true;
    const latest = game.run?.latest;
    const timer = setTimeout(() => game === this.game && this.setOverdue(true), OVERDUE_MS);
    try {
      const episode = await game.sandbox.episode({ policy: latest?.policy, seed: this.episodes++ });
      if (game !== this.game) return;
      this.isWaiting = false;
      this.setOverdue(false);
      this.shown = { latest, at: performance.now() };
      this.player.show(episode, { caption: latest ? `After ${formatShort(latest.steps)} steps` : 'Acting at random' });
      // The run may have ended while this episode was recorded.
      this.catchUp(game.run?.result !== undefined);
    } catch (error) {
      if (isStop(error) || game !== this.game) return;
      this.stop('The game failed while it was played. The checks say why.');
      this.listener.onFailure(game.source, error as Problem);
    } finally {
      clearTimeout(timer);
    }
  }

  private setOverdue(isOverdue: boolean): void {
    if (isOverdue === this.isOverdue) return;
    this.isOverdue = isOverdue;
    this.listener.onChange();
  }
}
