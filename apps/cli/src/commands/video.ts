import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { play, programPolicy } from '@rl/collectors';
import type { EnvDefinition } from '@rl/envs';
import { Rng, UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import type { ScoreOptions, TrainedPolicy } from '@rl/trainers/policy';
import { gifRecorder } from '@rl/video';

/** No episode starts after `enough`, and one that is still running at `most` is cut off. */
const SECONDS = { enough: 10, most: 60, lastFrame: 0.6 };

/** Throws if a video could not be made, so that a long evaluation is not spent first. */
export async function checkVideo(path: string, env: EnvDefinition): Promise<void> {
  if (!/\.gif$/i.test(path))
    throw new UsageError(`--video writes a GIF, so name a file that ends in .gif, not ${path}.`);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? path : dirname(resolve(path)), constants.W_OK);
  } catch (cause) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(cause)}. Name a file in a folder that exists.`, { cause });
  }
  const instance = env.create(new Rng(0));
  const { drawing } = instance;
  await instance.close();
  if (drawing !== undefined) return;
  throw new UsageError(
    `--video: ${env.id ?? 'the environment'} has no drawing. One of your own gets it from the option drawing of defineEnv.`,
  );
}

/** Writes the first episodes of an evaluation as a GIF. Returns its length in seconds. */
export async function writeVideo(
  path: string,
  { program, action }: TrainedPolicy,
  env: EnvDefinition,
  { episodes, seed, runtime }: ScoreOptions & { readonly seed: number },
): Promise<number> {
  using policy = programPolicy(program, { action, runtime });
  const video = gifRecorder();
  for await (const { drawing, done } of play({ env, policy, episodes, rng: new Rng(seed).split('evaluation') })) {
    const step = Math.min(1 / drawing.stepsPerSecond, SECONDS.most);
    try {
      video.add(drawing, done ? Math.max(step, SECONDS.lastFrame) : step);
    } catch (cause) {
      throw new UsageError(`The drawing of ${env.id ?? 'the environment'} failed: ${messageOf(cause)}`, { cause });
    }
    if (video.seconds >= (done ? SECONDS.enough : SECONDS.most)) break;
  }
  writeFileSync(path, video.finish());
  return video.seconds;
}
