import type { BuiltInEnvId } from '@rl/envs';
import type { RunRequest } from '@rl/trainers';

/** An algorithm that learns a task quickly on WebAssembly. */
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
  /** What a downloaded policy takes and gives, in a few words each. */
  readonly observation: string;
  readonly action: string;
  /** The return of a poor policy. The curve's axis always includes it. */
  readonly poor: number;
  /** The return of a good one. Where two sides compete, there is none. */
  readonly good?: number;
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
    observation: '[x, velocity, angle, spin]',
    action: '0 pushes left, and 1 right',
    poor: 0,
    good: 475,
    methods: [PPO, { name: 'a2c', title: 'A2C' }, { name: 'reinforce', title: 'REINFORCE' }, DQN],
  },
  {
    id: 'Pendulum-v1',
    title: 'Pendulum',
    goal: 'Swing the pendulum up with a weak motor, and hold it in the ring.',
    observation: '[cos θ, sin θ, angular velocity]',
    action: '[torque], from -2 to 2',
    poor: -1300,
    good: -200,
    methods: [PPO, { name: 'sac', title: 'SAC', options: NARROW }, { name: 'td3', title: 'TD3', options: NARROW }],
  },
  {
    id: 'Acrobot-v1',
    title: 'Acrobot',
    goal: 'Swing the tip above the line, driving only the middle joint. Each step costs 1.',
    observation: '[cos a, sin a, cos b, sin b, ȧ, ḃ]',
    action: '0, 1 or 2, for a torque of -1, 0 or 1',
    poor: -500,
    good: -100,
    methods: [PPO, DQN],
  },
  {
    id: 'MountainCar-v0',
    title: 'Mountain car',
    goal: 'The car is too weak to climb, so it must rock its way to the flag. Each step costs 1.',
    observation: '[position, velocity]',
    action: '0 drives left, 1 coasts, 2 drives right',
    poor: -200,
    good: -120,
    methods: [PPO, DQN],
  },
  {
    id: 'Catch-v0',
    title: 'Catch (from pixels)',
    goal: 'Catch the ball, seeing only 32 × 32 pixels. A catch earns 1. This task takes longest.',
    observation: '32 × 32 × 3 bytes, as RGB',
    action: '0 moves left, 1 stays, 2 moves right',
    poor: 0,
    good: 0.85,
    methods: [{ ...PPO, run: { steps: 60_000 } }],
  },
  {
    id: 'Spread-v0',
    title: 'Spread (a team)',
    goal: 'Three agents should cover three rings, and nothing says who takes which.',
    observation: '{ agents }, a row for each',
    action: '{ agents }, a move for each',
    poor: -15,
    good: -7.5,
    methods: [{ name: 'mappo', title: 'MAPPO', run: { steps: 400_000 } }],
  },
  {
    id: 'Tag-v0',
    title: 'Tag (two sides)',
    goal: 'Two blue chasers hunt a faster evader, and both sides learn. The return is the mean of all three.',
    observation: '{ chasers, evaders }, a row for each',
    action: '{ chasers, evaders }, x and y for each',
    poor: -4,
    methods: [{ name: 'maddpg', title: 'MADDPG', run: { steps: 60_000 } }],
  },
  {
    id: 'TicTacToe-v0',
    title: 'Tic-tac-toe',
    goal: 'Beat a random player, as X and as O in turn. A win earns 1, and a loss costs 1.',
    observation: '{ view: [mine, theirs], actionMask }',
    action: 'a cell from 0 to 8, row by row',
    poor: 0,
    good: 0.8,
    // Against copies of itself, a player's returns fall as it gets better.
    methods: [{ ...PPO, run: { steps: 300_000, selfPlay: { randomGames: 1 } } }],
  },
];
