import type { BuiltInEnvId } from '@rl/envs';
import type { RunRequest } from '@rl/trainers';

/** An algorithm that learns a task in about a minute or less on WebAssembly. */
export interface Method {
  /** As `algorithmNamed` takes it. */
  readonly name: string;
  readonly title: string;
  /** What differs from the task's preset. */
  readonly options?: Readonly<Record<string, unknown>>;
  readonly run?: Pick<RunRequest, 'steps' | 'selfPlay'>;
}

/** A task that the page offers. */
export interface Task {
  readonly id: BuiltInEnvId;
  readonly title: string;
  readonly goal: string;
  /** The returns of a poor policy and of a good one, which the curve's axis always includes. */
  readonly poor: number;
  readonly good: number;
  readonly methods: readonly Method[];
}

const PPO = { name: 'ppo', title: 'PPO' };
const DQN = { name: 'dqn', title: 'DQN' };
/** The presets' wider layers take minutes on WebAssembly. */
const NARROW = { hidden: [64, 64] };

export const TASKS: readonly Task[] = [
  {
    id: 'CartPole-v1',
    title: 'Cart pole',
    goal: 'Push the cart to keep the pole up. Each step earns 1, up to 500.',
    poor: 0,
    good: 475,
    methods: [PPO, { name: 'a2c', title: 'A2C' }, { name: 'reinforce', title: 'REINFORCE' }, DQN],
  },
  {
    id: 'Pendulum-v1',
    title: 'Pendulum',
    goal: 'Swing the pendulum up with a weak motor, and hold it in the ring.',
    poor: -1300,
    good: -200,
    methods: [PPO, { name: 'sac', title: 'SAC', options: NARROW }, { name: 'td3', title: 'TD3', options: NARROW }],
  },
  {
    id: 'Acrobot-v1',
    title: 'Acrobot',
    goal: 'Swing the tip above the line, driving only the middle joint. Each step costs 1.',
    poor: -500,
    good: -100,
    methods: [PPO, DQN],
  },
  {
    id: 'MountainCar-v0',
    title: 'Mountain car',
    goal: 'The car is too weak to climb, so it must rock its way to the flag. Each step costs 1.',
    poor: -200,
    good: -120,
    methods: [PPO, DQN],
  },
  {
    id: 'TicTacToe-v0',
    title: 'Tic-tac-toe',
    goal: 'Beat a random player, as X and as O in turn. A win earns 1, and a loss costs 1.',
    poor: 0,
    good: 0.8,
    // Against copies of itself, a player's returns fall as it gets better.
    methods: [{ ...PPO, run: { steps: 300_000, selfPlay: { randomGames: 1 } } }],
  },
];
