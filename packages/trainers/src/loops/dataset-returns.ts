import type { Collected } from '@rl/collectors';
import { zeros, type TensorDict } from '@rl/tensor';

/** Numbers the episodes of rows that come in order within each stream. */
function episodeCounter(): (rows: Collected) => number[] {
  const running = new Map<number, number>();
  let count = 0;
  return ({ streamId, isFirst }) =>
    Array.from(streamId.data, (stream, i) => {
      if (isFirst.data[i] || !running.has(stream)) running.set(stream, count++);
      return running.get(stream)!;
    });
}

/** The rewards of each of a dataset's episodes, and of those that it has to their end. If it has none such, those are all. */
export async function episodeRewards(
  batches: AsyncIterable<TensorDict<Collected>>,
): Promise<Record<'all' | 'finished', number[][]>> {
  const episodesOf = episodeCounter();
  const all: number[][] = [];
  const finished: number[][] = [];
  for await (const { fields } of batches) {
    const { reward, terminated, truncated } = fields.next;
    for (const [i, episode] of episodesOf(fields).entries()) {
      (all[episode] ??= []).push(reward.data[i]);
      if (terminated.data[i] || truncated?.data[i]) finished.push(all[episode]);
    }
  }
  return { all, finished: finished.length > 0 ? finished : all };
}

/** Returns a function that adds `returnToGo` to each batch in turn, as that dataset is read again. */
export function returnLabeller(rewards: readonly number[][]): (batch: TensorDict<Collected>) => TensorDict<Collected> {
  const episodesOf = episodeCounter();
  const left = rewards.map((episode) => episode.reduce((sum, reward) => sum + reward, 0));
  return (batch) => {
    const { reward } = batch.fields.next;
    const returnToGo = zeros(reward.shape);
    episodesOf(batch.fields).forEach((episode, i) => {
      returnToGo.data[i] = left[episode];
      left[episode] -= reward.data[i];
    });
    return batch.with({ returnToGo });
  };
}
