import type { BuiltInEnvId } from '@rl/envs';
import type { RunSettings } from '../sandbox/index.js';

/** A way to train, as the list of algorithms offers it. */
export interface Method extends Omit<RunSettings, 'seed'> {
  readonly title: string;
}

/** A game to start from. An edit makes a draft of it, so it never changes. */
export interface Starter {
  /** As `?task=` names it. */
  readonly id: string;
  readonly title: string;
  /** Its heading in the list of games. */
  readonly group: string;
  readonly goal: string;
  readonly source: string;
  /** The return of a good policy, where one is known. */
  readonly good?: number;
  /** The first is the default. */
  readonly methods: readonly Method[];
}

/** The games that the build has made into one file each. */
export interface GameSources {
  /** The game of `rl init`. */
  readonly first: string;
  readonly ticTacToe: string;
  readonly connectFour: string;
  readonly suite: readonly { readonly id: string; readonly description: string; readonly source: string }[];
}

/** As `?algorithm=` names a method. */
export const methodName = ({ algorithm }: Method): string => algorithm?.name ?? 'auto';

function method(title: string, name: string, options?: Readonly<Record<string, unknown>>): Method {
  return { title, algorithm: options ? { name, options } : { name } };
}

const AUTO: Method = { title: 'Automatic' };
const PPO = method('PPO', 'ppo');
const DQN = method('DQN', 'dqn');
/** The presets' wider layers take minutes on WebAssembly. */
const NARROW = { hidden: [64, 64] };
const SAC = method('SAC', 'sac', NARROW);
const TD3 = method('TD3', 'td3', NARROW);
const ALPHAZERO = method('AlphaZero', 'alphazero');
const DISCRETE = [AUTO, PPO, method('PQN', 'pqn'), DQN];
const CONTINUOUS = [AUTO, PPO, SAC, TD3];
/** Against copies of itself, a player's returns fall as it gets better. */
const AGAINST_RANDOM = { ...PPO, title: 'PPO, against random play', steps: 300_000, selfPlay: { randomGames: 1 } };
const SEARCH = [AUTO, ALPHAZERO, AGAINST_RANDOM];

/** What the user's own code is offered. It may be any kind of game, whichever it was pasted over. */
export const DRAFT_METHODS: readonly Method[] = [...DISCRETE, SAC, TD3, ALPHAZERO, method('MAPPO', 'mappo')];

interface Task extends Omit<Starter, 'group' | 'source'> {
  readonly id: BuiltInEnvId;
  /** What its policy takes and gives, in a few words each. */
  readonly observation: string;
  readonly action: string;
}

const TASKS: readonly Task[] = [
  {
    id: 'CartPole-v1',
    title: 'Cart pole',
    goal: 'Push the cart to keep the pole up. Each step earns 1, up to 500.',
    observation: '[x, velocity, angle, spin]',
    action: '0 pushes left, and 1 right',
    good: 475,
    methods: [AUTO, PPO, method('A2C', 'a2c'), method('REINFORCE', 'reinforce'), DQN],
  },
  {
    id: 'Pendulum-v1',
    title: 'Pendulum',
    goal: 'Swing the pendulum up with a weak motor, and hold it in the ring.',
    observation: '[cos θ, sin θ, angular velocity]',
    action: '[torque], from -2 to 2',
    good: -200,
    methods: CONTINUOUS,
  },
  {
    id: 'Acrobot-v1',
    title: 'Acrobot',
    goal: 'Swing the tip above the line, driving only the middle joint. Each step costs 1.',
    observation: '[cos a, sin a, cos b, sin b, ȧ, ḃ]',
    action: '0, 1 or 2, for a torque of -1, 0 or 1',
    good: -100,
    methods: [AUTO, PPO, DQN],
  },
  {
    id: 'MountainCar-v0',
    title: 'Mountain car',
    goal: 'The car is too weak to climb, so it must rock its way to the flag. Each step costs 1.',
    observation: '[position, velocity]',
    action: '0 drives left, 1 coasts, 2 drives right',
    good: -120,
    methods: [AUTO, PPO, DQN],
  },
  {
    id: 'Catch-v0',
    title: 'Catch (from pixels)',
    goal: 'Catch the ball, seeing only 32 × 32 pixels. A catch earns 1.',
    observation: '32 × 32 × 3 bytes, as RGB',
    action: '0 moves left, 1 stays, 2 moves right',
    good: 0.85,
    methods: [{ ...PPO, steps: 60_000 }, AUTO],
  },
  {
    id: 'Spread-v0',
    title: 'Spread (a team)',
    goal: 'Three agents should cover three rings, and nothing says who takes which.',
    observation: '{ agents }, a row for each',
    action: '{ agents }, a move for each',
    good: -7.5,
    methods: [{ ...method('MAPPO', 'mappo'), steps: 400_000 }, AUTO],
  },
  {
    id: 'Tag-v0',
    title: 'Tag (two sides)',
    goal: 'Two blue chasers hunt a faster evader, and both sides learn. The return is the mean of all three.',
    observation: '{ chasers, evaders }, a row for each',
    action: '{ chasers, evaders }, x and y for each',
    methods: [{ ...method('MADDPG', 'maddpg'), steps: 60_000 }, AUTO],
  },
];

const PIG: Task = {
  id: 'Pig-v0',
  title: 'Pig (a dice game)',
  goal: 'Race to 100 with a die, and hold before you roll a 1.',
  observation: "{ view: [my bank, the other's bank, at stake], actionMask }",
  action: '0 rolls, and 1 holds',
  methods: SEARCH,
};

function builtIn(group: string, { observation, action, ...task }: Task): Starter {
  const source = [
    '// This task comes with the library. To see how a game is written, choose one of the suite.',
    `// Observation: ${observation}`,
    `// Action: ${action}`,
    "import { builtInEnv } from '@rl/envs';",
    '',
    `export default builtInEnv('${task.id}');`,
    '',
  ].join('\n');
  return { ...task, group, source };
}

/** Every starting point, in the order of the list. */
export function listStarters({ first, ticTacToe, connectFour, suite }: GameSources): Starter[] {
  const group = 'Two players';
  return [
    {
      id: 'Stars',
      title: 'Stars and rocks',
      group: 'A first game',
      goal: 'Catch the stars, and avoid the rocks. Change the game, or paste your own over it.',
      source: first,
      methods: DISCRETE,
    },
    ...suite.map(({ id, description, source }) => ({
      id,
      title: id.replace(/-.*/, '').replace(/\B[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
      group: 'The game suite',
      goal: `${description}.`,
      source,
      methods: source.includes('categorical(') ? DISCRETE : CONTINUOUS,
    })),
    {
      id: 'TicTacToe-v0',
      title: 'Tic-tac-toe',
      group,
      goal: 'Get three in a row, as X and as O in turn. A win earns 1, and a loss costs 1.',
      source: ticTacToe,
      methods: SEARCH,
    },
    {
      id: 'ConnectFour-v0',
      title: 'Connect Four',
      group,
      goal: 'Drop discs into columns to get four in a line. A win earns 1, and a loss costs 1.',
      source: connectFour,
      methods: SEARCH,
    },
    builtIn(group, PIG),
    ...TASKS.map((task) => builtIn('Built-in tasks', task)),
  ];
}
