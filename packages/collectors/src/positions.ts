import type { StepPosition, TypedArray } from '@rl/tensor';

/** The data of a batch's {@link StepPosition} and of its `next.done`, each `[envs, time, 1]`. */
export type PositionData = Record<keyof StepPosition | 'done', TypedArray>;

/**
 * Works out the positions of a batch's later steps from those of its first, for environments that are reset as soon as
 * they are done. That is quicker than to record them at every step.
 */
export function continuePositions({ streamId, episodeId, stepCount, isFirst, done }: PositionData, time: number): void {
  for (let first = 0; first < done.length; first += time) {
    const stream = streamId[first];
    let episode = episodeId[first];
    let count = stepCount[first];
    for (let at = first + 1; at < first + time; at++) {
      const hasEnded = done[at - 1];
      episode += hasEnded;
      count = hasEnded === 0 ? count + 1 : 0;
      streamId[at] = stream;
      episodeId[at] = episode;
      stepCount[at] = count;
      isFirst[at] = hasEnded;
    }
  }
}
