import type { Actor, Distribution, Ensemble, MlpOptions, Module, Network } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import type { Annealed, Rng, Schedule, Spec } from '@rl/tensor';

/** What the built-in MLP takes beside its sizes. A `network` of the user's does not get them. */
export type LayerOptions = Pick<MlpOptions, 'initializer' | 'noise' | 'normalization' | 'withLastHidden'>;

/** Options of {@link Task.network}. */
export interface TaskNetworkOptions extends LayerOptions {
  readonly outputs: number;
  /** The length of a second input, such as a critic's action. The network then takes `[observation, extra]`. */
  readonly extraInputs?: number;
  /**
   * Makes layers of your own to follow the network, once for each set of weights. They get `[its output, extra]`, and the
   * network then reads only the observation.
   */
  readonly head?: (rng: Rng) => Network;
  /** Read images through the same layers as the other networks that say so. Default: each role has its own. */
  readonly sharedImageEncoder?: boolean;
}

/** What an algorithm is to learn, and the means to build networks for it. With many agents, each group is a task. */
export interface Task {
  /** One agent's specs. Bounded actions are scaled to [−1, 1], and the run scales them back. A composite action has the form that the algorithm supports. */
  readonly observation: Spec;
  readonly action: Spec;
  /** The number of discrete actions, or the length of a continuous or hybrid one. 0 for a composite action. */
  readonly actionSize: number;
  /** For a hybrid action, the length of the one-hot choice at its end. Otherwise 0. */
  readonly choices: number;
  /** The length of a row of an observation's `features`, without its images, boards, lists and memory. */
  readonly featureSize: number;
  /** The number of agents in the group. */
  readonly agents: number;
  /** The number of players in a game of `defineGame`, and 1 for any other environment. */
  readonly players: number;
  /** Split it for whatever you draw yourself, and the run stays reproducible. */
  readonly rng: Rng;
  /** With the option `memory`: the recurrent layer. It is among the variables of each critic, and so trains with them. */
  readonly memory?: Module;
  /**
   * A network on the batch's observations: an MLP of `hidden`, or the user's `network`. It comes with normalisation,
   * image encoders, memory and separate weights for each agent, as the options ask.
   *
   * @param role - Names it in checkpoints. A `critic` also trains the memory, and is central with `centralCritic`.
   */
  network(role: string, options: TaskNetworkOptions): Network;
  /**
   * Critics of `[observation, action]` for continuous and hybrid actions, or with outputs for each discrete action.
   *
   * @param options.outputs - How many values they give for one action. Default 1.
   */
  critics(count: number, options?: LayerOptions & { readonly outputs?: number }): Ensemble;
  /**
   * A stochastic actor for any action, which starts close to uniform or centred. Continuous actions are normal, with a
   * learned standard deviation that starts at `initialScale` (default 1).
   */
  actor(options?: {
    readonly initialScale?: number;
    readonly sharedImageEncoder?: boolean;
  }): Actor<Distribution<Tensors>>;
  /** A target network of any network. With memory, it reads a target of that too. */
  target<N extends Network<unknown>>(name: string, online: N): N;
  /** For a team that reads the global state: a network of `[values, state]`, made for a state of `size` features. */
  mixer(name: string, make: (size: number, rng: Rng) => Network): Network;
  /** Adds a part of your own, such as a network or a learned coefficient, to what the run saves and closes. */
  keep<T extends object>(name: string, part: T): T;
  /**
   * An annealed option as a schedule over the run's updates, or over every `period`-th of them. Read it with `tensorAt` or
   * `valueAt`: under `minutes` or `stopAtPlateau` it follows the run's clock instead, as the next one does.
   */
  updateSchedule(value: Annealed, period?: number): number | Schedule;
  /** An annealed option as a schedule over the steps after the warm-up, as exploration takes it. */
  stepSchedule(value: Annealed): number | Schedule;
}

/** The schedule of an annealed value, for a counter that reaches `total` at the end of the run. */
export function scheduleOver(value: Annealed, total: number): number | Schedule {
  if (typeof value !== 'object') return value;
  const { from, to, fraction = 1, curve } = value;
  return { from, to, curve, steps: Math.max(Math.round(fraction * total), 1) };
}
