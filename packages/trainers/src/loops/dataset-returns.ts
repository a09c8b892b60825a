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

/** The rewards of each of a dataset's episodes. */
export async function episodeRewards(batches: AsyncIterable<TensorDict<Collected>>): Promise<number[][]> {
  const episodesOf = episodeCounter();
  const rewards: number[][] = [];
  for await (const { fields } of batches)
    episodesOf(fields).forEach((episode, i) => (rewards[episode] ??= []).push(fields.next.reward.data[i]));
  return rewards;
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
