import { setImmediate as nextTurn } from 'node:timers/promises';
import { replaySteps, type Policy } from '@rl/collectors';
import { REPLAY_LIMITS, replaySize, type Decision, type Replay, type ReplayStep } from '@rl/envs/replay';
import { Rng, sameSpec, type Infer, type Spec } from '@rl/tensor';
import type { Agent } from './agent.js';

/** What it takes to bring a new instance of the environment to a step of an episode. */
export interface History {
  readonly seed: number;
  /** Each as a batch of one row. */
  readonly actions: readonly Infer<Spec>[];
}

/** A stretch holds this much playback, unless it would take longer than `mostMs` to play. */
const STRETCH = { seconds: 0.5, mostMs: 100 };
/** The best and the worst are of so many episodes, or of those that `enoughMs` allow. None takes more than `mostMs`. */
const TRIAL = { episodes: 20, least: 2, enoughMs: 2000, mostMs: 5000 };

/** An episode of the agent, which is played only as far as it is asked for. A newer policy takes over in its middle. */
export class Episode implements History {
  readonly actions: Infer<Spec>[] = [];
  stepsPerSecond = 1;
  isOver = false;
  private readonly output: Policy['output'];
  private readonly source: ReturnType<typeof replaySteps>;
  private decisions: Decision[] = [];
  private size = 0;

  constructor(
    private readonly agent: Agent,
    readonly seed: number,
  ) {
    this.output = agent.acting.output;
    const act: Policy['act'] = (input, output) => {
      agent.acting.act(input, output);
      this.decisions = agent.explain.decisions(input, output.action);
      this.actions.push(structuredClone(output.action) as Infer<Spec>);
    };
    const policy = { output: this.output, act };
    this.source = replaySteps({ env: agent.env, policy, rng: new Rng(seed), episodes: 1 });
  }

  /** The next steps. There are none if the policy has been replaced by one with another memory. */
  async stretch(): Promise<ReplayStep[]> {
    const steps: ReplayStep[] = [];
    const end = performance.now() + STRETCH.mostMs;
    this.isOver ||= !sameSpec(this.agent.acting.output, this.output);
    while (!this.isOver && steps.length < STRETCH.seconds * this.stepsPerSecond) {
      const { value, done } = await this.source.next();
      if (done) break;
      const step = value.step.ending ? value.step : { ...value.step, decisions: this.decisions };
      steps.push(step);
      this.stepsPerSecond = value.stepsPerSecond;
      this.size += replaySize([step]);
      // A page keeps every step, to go back through them.
      this.isOver = step.ending !== undefined || step.step + 1 >= REPLAY_LIMITS.steps || this.size > REPLAY_LIMITS.size;
      // Only after a step, since a stretch without any ends the episode.
      if (performance.now() >= end) break;
    }
    this.isOver ||= steps.length === 0;
    if (this.isOver) await this.close();
    return steps;
  }

  async close(): Promise<void> {
    this.isOver = true;
    await this.source.return();
  }
}

interface Played {
  readonly episode: Episode;
  readonly replay: Replay;
}

async function playWhole(agent: Agent, seed: number): Promise<Played> {
  const episode = new Episode(agent, seed);
  const steps: ReplayStep[] = [];
  const end = performance.now() + TRIAL.mostMs;
  do {
    steps.push(...(await episode.stretch()));
    // Meanwhile the server answers for the curves.
    await nextTurn();
  } while (!episode.isOver && performance.now() < end);
  await episode.close();
  const last = steps.at(-1)!;
  return {
    episode,
    replay: { stepsPerSecond: episode.stepsPerSecond, steps, return: last.return + (last.reward ?? 0) },
  };
}

/** Plays some episodes, from the same seeds each time, and keeps those with the highest and the lowest return. */
export async function playExtremes(agent: Agent): Promise<Record<'best' | 'worst', Played> & { episodes: number }> {
  const end = performance.now() + TRIAL.enoughMs;
  let best = await playWhole(agent, 0);
  let worst = best;
  let episodes = 1;
  while (episodes < TRIAL.least || (episodes < TRIAL.episodes && performance.now() < end)) {
    const played = await playWhole(agent, episodes++);
    if (played.replay.return > best.replay.return) best = played;
    else if (played.replay.return <= worst.replay.return) worst = played;
  }
  return { best, worst, episodes };
}
