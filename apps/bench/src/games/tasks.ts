import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { builtInEnv, isEnvDefinition, type Env, type EnvDefinition } from '@rl/envs';
import { GAMES, type GameListing } from '@rl/games';
import { UsageError, type Spec } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import { importGame, isModulePath } from '../import-game.js';

/** A scripted player, and the rules whose state it reads. */
export type Script = Pick<GameListing, 'rules' | 'scripted'>;

/** Something to learn. */
export interface Task {
  /** An id, or a module's absolute path. */
  readonly name: string;
  readonly label: string;
  readonly group: string;
  readonly definition: EnvDefinition<Spec, Spec, Env>;
  /** What scores 1: a script's play, or a return. */
  readonly target: Script | number;
  /** How `rl train` is told of it. */
  readonly words: readonly string[];
}

/** Gymnasium's `reward_threshold`. It has none for Pendulum, where −200 takes swinging up and staying there. */
const THRESHOLDS: Readonly<Record<string, number>> = {
  'CartPole-v1': 475,
  'Pendulum-v1': -200,
  'Acrobot-v1': -100,
  'MountainCar-v0': -110,
  'MountainCarContinuous-v0': 90,
};

const WITHOUT_PRESET = fileURLToPath(new URL('without-preset.js', import.meta.url));

const LISTED: readonly Task[] = [
  ...GAMES.map((game) => {
    const { id, group, definition } = game;
    return { name: id, label: id, group, definition, target: game, words: [id] };
  }),
  ...Object.entries(THRESHOLDS).map(([id, target]) => {
    const words = [WITHOUT_PRESET, '--set', `env.task=${id}`];
    return { name: id, label: id, group: 'classic', definition: builtInEnv(id), target, words };
  }),
];

async function moduleTask(path: string): Promise<Task> {
  const { default: definition, rules, scripted } = await importGame(path);
  if (!isEnvDefinition(definition) || rules === undefined || typeof scripted !== 'function') {
    throw new UsageError(`${path} must export its rules, a function scripted, and as default defineEnv(rules).`);
  }
  return {
    name: path,
    label: basename(path),
    group: 'modules',
    definition: definition as Task['definition'],
    target: { rules, scripted } as Script,
    words: [path],
  };
}

/** The tasks that an id, a group or a module's path stands for. */
export async function tasksNamed(name: string): Promise<Task[]> {
  if (isModulePath(name)) return [await moduleTask(resolve(name))];
  const groupsOf = (task: Task): string[] => [task.group, ...(task.name.endsWith('-MinAtar') ? ['minatar'] : [])];
  const found = LISTED.filter((task) => task.name === name || groupsOf(task).includes(name));
  if (found.length > 0) return found;
  throw new UsageError(
    unknownName('game', name, [...new Set(LISTED.flatMap((task) => [...groupsOf(task), task.name]))]),
  );
}
