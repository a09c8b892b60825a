import { inMemory, prioritized, replayBuffer } from '@rl/buffers';
import { ndarray, Rng, TensorDict } from '@rl/tensor';
import type { Case, Outputs } from './case.js';

/** A generator whose uniform draws are given. */
class GivenDraws extends Rng {
  private readonly draws: number[];

  constructor(draws: ArrayLike<number>) {
    super(0);
    this.draws = Array.from(draws).reverse();
  }

  override uniform(): number {
    return this.draws.pop()!;
  }
}

/** Runs a case of the kind `priority`. */
export function runPriority(testCase: Case): Outputs {
  const { options, inputs } = testCase as Case<Record<'capacity' | 'alpha' | 'beta' | 'eps', number>>;
  const { priority, updateIndex, updatePriority, fraction } = inputs;
  const buffer = replayBuffer({
    storage: inMemory({ capacity: options.capacity }),
    sampler: prioritized({ alpha: options.alpha, beta: options.beta, epsilon: options.eps }),
    rng: new GivenDraws(fraction.data),
  });
  buffer.extend(new TensorDict({ priority }, priority.shape), { priorities: priority });
  buffer.updatePriorities(updateIndex.data, updatePriority);
  const { probability, weight } = buffer.priorities(buffer.ids());
  const { ids } = buffer.sample({ batchSize: fraction.data.length });
  return { probability: ndarray(probability), weight: ndarray(weight), index: ndarray(ids, { dtype: 'int32' }) };
}
