import { createHash } from 'node:crypto';
import type { Env, ObservationOf, StepResult } from '@rl/envs';
import { KEYS, UsageError, type Rng, type Spec, type State, type TypedArray } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { History } from '../history.js';
import { Packed, type Leaf } from '../layout.js';
import type { Remote } from './host.js';

/** What Python says of an environment when it has made one. */
export interface Description {
  readonly observation: readonly Leaf[];
  readonly action: readonly Leaf[];
  readonly maxSteps: number | null;
  /** For a goal environment: the achieved and the desired goal, as `judge` takes them. */
  readonly goal?: readonly Leaf[];
  /** Further arguments of `make`, which spare later instances the work of finding them out. */
  readonly found?: object;
  /** With many agents: the leaves of one agent of each group. */
  readonly groups?: readonly (Pick<Description, 'observation' | 'action'> & { name: string; count: number })[];
}

/**
 * A float64 reward and two flags, padded, come first. A float64 for each of many agents follows, then the observation,
 * and last a byte for each agent that says whether it is present, and one that says whether it was truncated.
 */
const FEEDBACK_BYTES = 16;
const TERMINATED = 8;
const TRUNCATED = 9;

/** The numbers in a step's info, if there are any. */
type Reported = Pick<StepResult, 'info' | 'infoSums'> | null;

export class GymnasiumInstance implements Env {
  private readonly outcome: Packed;
  private readonly reward: Float64Array;
  private readonly observation: ObservationOf<Spec>;
  private readonly ofAgents: Pick<StepResult, 'agentReward' | 'agentTruncated'> = {};
  /** The agents' flags: all that follows `outcome` in a reply. */
  private readonly flags: Uint8Array;
  private readonly action: Packed;
  private readonly history: History;

  constructor(
    private readonly id: string,
    private readonly remote: Remote<Description>,
    private readonly rng: Rng,
  ) {
    const { observation, groups } = remote.description;
    const agents = (groups ?? []).reduce((sum, { count }) => sum + count, 0);
    this.outcome = new Packed(observation, FEEDBACK_BYTES + agents * Float64Array.BYTES_PER_ELEMENT);
    this.flags = new Uint8Array(2 * agents);
    this.observation = this.outcome.value;
    if (groups) {
      const byGroup = (values: TypedArray, first = 0): Record<string, TypedArray> =>
        Object.fromEntries(groups.map(({ name, count }) => [name, values.subarray(first, (first += count))]));
      const rewards = new Float64Array(this.outcome.bytes.buffer, FEEDBACK_BYTES, agents);
      this.observation = { ...this.outcome.value, [KEYS.agentPresent]: byGroup(this.flags) };
      this.ofAgents = { agentReward: byGroup(rewards), agentTruncated: byGroup(this.flags, agents) };
    }
    this.reward = new Float64Array(this.outcome.bytes.buffer, 0, 1);
    this.action = new Packed(remote.description.action);
    this.history = new History(this.action.bytes.length);
  }

  reset(): ObservationOf<Spec> {
    // Some simulators take a seed as a signed 32-bit integer.
    this.resetWith(this.history.needsSeed ? this.rng.integer(2 ** 31) : null);
    return this.observation;
  }

  step(action: unknown): StepResult {
    if (!this.history.hasStarted) throw new UsageError('Call reset() before the first step().');
    const reported = this.stepWith(this.action.write(action));
    const { bytes } = this.outcome;
    return {
      observation: this.observation,
      reward: this.reward[0],
      ...this.ofAgents,
      terminated: bytes[TERMINATED] === 1,
      truncated: bytes[TRUNCATED] === 1,
      ...reported,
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
    this.receive(this.remote.call('reset', { seed }).body);
    this.history.addReset(seed);
  }

  private stepWith(action: Uint8Array): Reported {
    const { value, body } = this.remote.call<Reported>('step', {}, action);
    this.receive(body);
    this.history.addStep(action);
    return value;
  }

  private receive(reply: Uint8Array): void {
    const { bytes } = this.outcome;
    bytes.set(reply.subarray(0, bytes.length));
    this.flags.set(reply.subarray(bytes.length));
  }

  private fingerprint(): string | null {
    return this.history.hasStarted ? createHash('sha256').update(this.outcome.bytes).digest('hex') : null;
  }
}
