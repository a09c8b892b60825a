import { illustrator } from '@rl/collectors/internal';
import { asyncBatchEnv, type AsyncBatchedEnv, type Drawing, type EnvDefinition } from '@rl/envs';
import { copyOfDefinition } from '@rl/envs/internal';
import { KEYS, Rng, UsageError, type Infer, type NdArray, type Spec } from '@rl/tensor';
import { entryAt } from '@rl/tensor/internal';
import type { History } from './episode.js';
import type { PlayFile } from './play-file.js';
import type { SoloView } from './protocol.js';

/** An episode that a person has taken over. */
export class SoloGame {
  private readonly illustrate: ReturnType<typeof illustrator>;
  private steps = 0;
  private return = 0;
  private isOver = false;

  private constructor(
    private readonly envs: AsyncBatchedEnv,
    private readonly drawing: Drawing | undefined,
  ) {
    this.illustrate = illustrator(envs.definition);
  }

  /** Repeats the agent's actions in a new instance, so that a person can go on from any step that the page has shown. */
  static async after(env: EnvDefinition, { seed, actions }: History): Promise<SoloGame> {
    let drawing: Drawing | undefined;
    const create: EnvDefinition['create'] = (rng) => {
      const instance = env.create(rng);
      ({ drawing } = instance);
      return instance;
    };
    const envs = await asyncBatchEnv({ ...copyOfDefinition(env), create }, { size: 1, rng: new Rng(seed) });
    const game = new SoloGame(envs, drawing);
    try {
      // A game that draws from Math.random may end sooner this time.
      for (const action of actions) if (!game.isOver) await game.advance(action);
    } catch (error) {
      await game.close();
      throw error;
    }
    return game;
  }

  view(): Omit<SoloView, 'game'> {
    const { picture, stepsPerSecond } = this.illustrate(this.drawing, this.envs.observation);
    return { picture, stepsPerSecond, step: this.steps, return: this.return, legal: this.legal, isOver: this.isOver };
  }

  /** Takes a person's step, and records it. */
  async act(action: Infer<Spec>, file: PlayFile): Promise<void> {
    if (this.isOver) throw new UsageError('The episode is over.');
    if (this.legal?.[(action as NdArray).data[0]] === false) throw new UsageError('That action is not legal now.');
    const recorder = file.recorderFor(this, this.envs.observation);
    await this.advance(action);
    const { observation, reward, terminated, truncated } = this.envs.outcome;
    const ending = { terminated: terminated.data[0] === 1, truncated: truncated.data[0] === 1 };
    recorder.step(action, { observation, reward: reward.data[0], ...ending });
  }

  async close(): Promise<void> {
    await this.envs.close();
  }

  private get legal(): boolean[] | undefined {
    const { definition, observation } = this.envs;
    const isChoice = definition.action.kind === 'categorical' && definition.action.size === 1;
    const mask = isChoice ? (entryAt(observation, [KEYS.actionMask]) as NdArray | undefined) : undefined;
    return mask && Array.from(mask.data, Boolean);
  }

  private async advance(action: Infer<Spec>): Promise<void> {
    const { reward, done } = await this.envs.step(action);
    this.steps++;
    this.return += reward.data[0];
    this.isOver = done.data[0] === 1;
  }
}
