import { createHash } from 'node:crypto';
import type { Env, ObservationOf, StepResult } from '@rl/envs';
import { UsageError, type Rng, type Spec, type State } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { History } from '../history.js';
import { Packed, type Leaf } from '../layout.js';
import type { Remote } from './host.js';

/** What Python says of an environment when it has made one. */
export interface Description {
  readonly observation: readonly Leaf[];
  readonly action: readonly Leaf[];
  readonly maxSteps: number | null;
  /** Further arguments of `make`, which spare later instances the work of finding them out. */
  readonly found?: object;
  /** With many agents: the leaves of one agent of each group. */
  readonly groups?: readonly (Pick<Description, 'observation' | 'action'> & { name: string; count: number })[];
}

/** A float64 reward and two flags, padded, come first. A float64 for each of many agents follows, then the observation. */
const FEEDBACK_BYTES = 16;
const [TERMINATED, TRUNCATED] = [8, 9];

export class GymnasiumInstance implements Env {
  private readonly outcome: Packed;
  private readonly reward: Float64Array;
  private readonly agentReward: StepResult['agentReward'];
  private readonly action: Packed;
  private readonly history: History;

  constructor(
    private readonly id: string,
    private readonly remote: Remote<Description>,
    private readonly rng: Rng,
  ) {
    const { observation, groups } = remote.description;
    const starts = [FEEDBACK_BYTES];
    for (const { count } of groups ?? []) starts.push(starts.at(-1)! + count * Float64Array.BYTES_PER_ELEMENT);
    this.outcome = new Packed(observation, starts.at(-1));
    const rewards = groups?.map(
      ({ name, count }, i) => [name, new Float64Array(this.outcome.bytes.buffer, starts[i], count)] as const,
    );
    this.agentReward = rewards && Object.fromEntries(rewards);
    this.reward = new Float64Array(this.outcome.bytes.buffer, 0, 1);
    this.action = new Packed(remote.description.action);
    this.history = new History(this.action.bytes.length);
  }

  reset(): ObservationOf<Spec> {
    // Some simulators take a seed as a signed 32-bit integer.
    this.resetWith(this.history.needsSeed ? this.rng.integer(2 ** 31) : null);
    return this.outcome.value;
  }

  step(action: unknown): StepResult {
    if (!this.history.hasStarted) throw new UsageError('Call reset() before the first step().');
    this.stepWith(this.action.write(action));
    const { value, bytes } = this.outcome;
    return {
      observation: value,
      reward: this.reward[0],
      ...(this.agentReward && { agentReward: this.agentReward }),
      terminated: bytes[TERMINATED] === 1,
      truncated: bytes[TRUNCATED] === 1,
    };
  }

  saveState(): State {
    return { id: this.id, rng: this.rng.saveState(), history: this.history.saveState(), outcome: this.fingerprint() };
  }

  restoreState(state: State): void {
    const saved = new StateReader(this.id, state, ['id', 'rng', 'history', 'outcome']);
    saved.expect('id', this.id);
    this.history.replay(
      saved.record('history'),
      (seed) => this.resetWith(seed),
      (action) => this.stepWith(action),
    );
    if (saved.value('outcome') !== this.fingerprint()) {
      throw new UsageError(
        `Saved state of ${this.id} cannot be restored: the same seed and actions led to another observation. ` +
          'The environment must draw only from self.np_random, and be the same version with the same kwargs.',
      );
    }
    this.rng.restoreState(saved.record('rng'));
  }

  close(): void {
    this.remote.close();
  }

  private resetWith(seed: number | null): void {
    this.outcome.bytes.set(this.remote.call('reset', { seed }));
    this.history.addReset(seed);
  }

  private stepWith(action: Uint8Array): void {
    this.outcome.bytes.set(this.remote.call('step', {}, action));
    this.history.addStep(action);
  }

  private fingerprint(): string | null {
    return this.history.hasStarted ? createHash('sha256').update(this.outcome.bytes).digest('hex') : null;
  }
}
