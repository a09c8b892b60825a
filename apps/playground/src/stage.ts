import { play, programPolicy, randomPolicy, type Frame, type ProgramPolicy } from '@rl/collectors';
import { Rng, type Drawing, type EnvDefinition } from '@rl/envs';
import type { Program } from './messages.js';

const LAST_FRAME_MS = 500;
/** A playback that is further behind, as after its tab was hidden, does not hurry to catch up. */
const MOST_LAG_MS = 100;

/** Plays episodes on a canvas, in real time. */
export class Stage {
  /** While it is true, the picture stands still. */
  isFrozen = false;
  private policy?: ProgramPolicy;
  private drawing?: Drawing;
  private playing?: AbortController;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onFrame: (frame: Frame) => void,
    private readonly onError: (error: unknown) => void,
  ) {
    new ResizeObserver(() => this.paint()).observe(canvas);
  }

  /** Starts again, with a trained policy or else with random actions. */
  show(env: EnvDefinition, program?: Program): void {
    this.playing?.abort();
    this.playing = new AbortController();
    this.drawing = undefined;
    this.policy = program && programPolicy(program, { action: env.action });
    this.run(env, this.policy, this.playing.signal).catch(this.onError);
  }

  /** Gives the policy that is playing newer weights, in the middle of its episode. */
  update({ weights }: Program): void {
    this.policy?.setWeights(Object.fromEntries(weights.map(({ name, value }) => [name, value])));
  }

  private async run(env: EnvDefinition, policy: ProgramPolicy | undefined, signal: AbortSignal): Promise<void> {
    let dueAt = performance.now();
    try {
      for await (const frame of play({ env, policy: policy ?? randomPolicy(env.action), rng: new Rng(0) })) {
        if (signal.aborted) return;
        this.drawing = frame.drawing;
        this.paint();
        this.onFrame(frame);
        const stayMs = frame.done ? LAST_FRAME_MS : 1000 / frame.drawing.stepsPerSecond;
        dueAt = Math.max(dueAt, performance.now() - MOST_LAG_MS) + stayMs;
        while (!signal.aborted && (this.isFrozen || performance.now() < dueAt))
          await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      this.drawing = undefined;
      throw error;
    } finally {
      policy?.close();
    }
  }

  private paint(): void {
    const { canvas, drawing } = this;
    if (drawing === undefined) return;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const scale = width / drawing.width;
    if (canvas.width !== width) [canvas.width, canvas.height] = [width, Math.floor(drawing.height * scale)];
    const context = canvas.getContext('2d')!;
    context.setTransform(scale, 0, 0, scale, 0, 0);
    drawing.draw(context);
  }
}
