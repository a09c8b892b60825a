import { plainNumber, SIGNAL } from '@rl/envs/internal';
import { REPLAY_LIMITS, replaySize, type Replay, type ReplayStep } from '@rl/envs/replay';
import { option, schema } from '@rl/tensor';
import { asTask, unlessAborted } from '../abort.js';
import { parseWithEnv } from '../options.js';
import { replaySteps, SOURCE_OPTIONS, type ReplaySource } from './replay-steps.js';

/** Options of {@link recordReplay}. The recording stops at the first limit that it meets. */
export interface RecordReplayOptions extends ReplaySource {
  /** Default 1,000, and at most 10,000. */
  readonly maxSteps?: number;
  /** About its length as JSON. Default 8 million, and at most 32 million. */
  readonly maxSize?: number;
  /** The time to spend, from the first step on. Default: no limit. */
  readonly maxSeconds?: number;
  /** Stops the recording, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const OPTIONS = {
  ...SOURCE_OPTIONS,
  maxSteps: option(schema.number({ min: 1, max: REPLAY_LIMITS.steps - 1, integer: true }), 1000),
  maxSize: option(schema.number({ min: 1, max: REPLAY_LIMITS.size }), 8e6),
  maxSeconds: schema.optional(schema.positive),
  signal: SIGNAL,
};

/**
 * Plays one episode, and gives it as plain data that a page can show without the environment's code.
 *
 * @example
 * const replay = await recordReplay({ env, policy: agent.policy, rng: new Rng(0) });
 * paintPicture(replay.steps[0].picture, canvas.getContext('2d'));
 */
export async function recordReplay(options: RecordReplayOptions): Promise<Replay> {
  const { env, rng, maxSteps, maxSize, maxSeconds = Infinity, signal } = parseWithEnv('recordReplay', OPTIONS, options);
  const record = async (): Promise<Replay> => {
    const steps: ReplayStep[] = [];
    let pace = 1;
    let size = 0;
    let deadline: number | undefined;
    for await (const { step, stepsPerSecond } of replaySteps({ env, policy: options.policy, rng, episodes: 1 })) {
      signal?.throwIfAborted();
      deadline ??= performance.now() + 1000 * maxSeconds;
      size += replaySize([step]);
      // An episode's last moment is no step, so one of exactly `maxSteps` is whole.
      const isPast = !step.ending && (step.step >= maxSteps || performance.now() > deadline);
      if (steps.length > 0 && (isPast || size > maxSize)) break;
      steps.push(step);
      pace = stepsPerSecond;
    }
    const last = steps.at(-1)!;
    return { stepsPerSecond: pace, steps, return: plainNumber(last.return + (last.reward ?? 0)) };
  };
  return unlessAborted(asTask(record), signal);
}
