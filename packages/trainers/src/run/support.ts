import { isEnvDefinition, type EnvDefinition } from '@rl/envs';
import { checkEnvSize, checkMasks, gameRules } from '@rl/envs/internal';
import { actionKind, KEYS, UsageError } from '@rl/tensor';
import { SettingError } from '@rl/tensor/internal';
import { combinationCount, learnedKind } from '../agents/action-view.js';
import { groupMembers, type Members } from '../agents/group.js';
import type { Algorithm, AnyDefinition } from '../algorithm/define.js';
import { AGENT_OPTIONS, type LoopOptions } from '../algorithm/options.js';
import { BUILT_IN } from '../algorithms/catalog.js';
import { checkRecorded } from '../loops/recorded.js';
import { checkHindsight, rowsPerStep } from '../loops/relabelling.js';
import { imagesIn } from '../model/preprocessor.js';
import type { RunRequest } from './request.js';

/* Refuses a task that an algorithm does not support, and names the built-in ones that do. */

/** Each combination of an action's discrete parts needs outputs of its own, and steps to learn them from. */
const MOST_COMBINATIONS = 4096;

function builtInThat(test: (definition: AnyDefinition) => unknown): string {
  return BUILT_IN.flatMap(({ definition }) => (test(definition) ? definition.name : [])).join(', ');
}

const needsDataset = ({ loop, supports }: AnyDefinition): boolean => loop === 'offline' || !!supports.demonstrations;

function checkAgents(definition: AnyDefinition, { agents, id }: EnvDefinition, given: Algorithm['options']): void {
  const { name, supports } = definition;
  if (agents && needsDataset(definition))
    throw new UsageError(`${name} learns from a dataset, which cannot hold many agents. Use mappo, maddpg or qmix.`);
  if (agents && supports.agents === 'one')
    throw new UsageError(`${name} trains one agent, but the environment has many agents. Use mappo, maddpg or qmix.`);
  const groups = Object.keys(agents ?? {});
  if (supports.agents === 'team' && groups.length > 1) {
    throw new UsageError(
      `${name} learns the value of one team, but the environment has the groups ${groups.join(', ')}. ` +
        'Use mappo, ippo or dqn, which give each group its own.',
    );
  }
  if (agents) return;
  const alone = `${id ?? 'this environment'} has one`;
  if (supports.agents && supports.agents !== 'one')
    throw new UsageError(`${name} trains many agents, but ${alone}. Use ppo, dqn or sac.`);
  const idle = Object.keys(AGENT_OPTIONS).find((key) => key in given);
  if (idle) throw new UsageError(`${name}: ${idle} is for many agents, but ${alone}. Remove it.`);
}

/** In the terms of specs, of which none is called hybrid. */
function supportedActions({ supports: { actions } }: AnyDefinition, isComposite: boolean): string {
  const plain = actions.filter((kind) => kind !== 'hybrid');
  const hybrid = 'composite ones whose continuous parts are bounded';
  if (plain.length === 0) return hybrid.replace('ones', 'actions');
  const kinds = `${plain.join(' and ')} actions`;
  if (plain.length < actions.length) return `${kinds}, and ${hybrid}`;
  return isComposite ? `${kinds}, and composite ones whose parts all are` : kinds;
}

function checkActions(definition: AnyDefinition, { action, name: group }: Members): void {
  const combinations = actionKind(action) === 'composite' ? combinationCount(action) : 0;
  const fits = ({ supports }: AnyDefinition): boolean => learnedKind(action, supports.actions) !== undefined;
  const isAble = (other: AnyDefinition): boolean =>
    fits(other) && (combinations <= MOST_COMBINATIONS || other.supports.actions.includes('composite'));
  if (isAble(definition)) return;
  const isAlike = (other: AnyDefinition): boolean =>
    needsDataset(other) === needsDataset(definition) &&
    other.loop !== 'search' &&
    (group === undefined ? (other.supports.agents ?? 'one') === 'one' : other.supports.agents !== 'one');
  const able =
    builtInThat((other) => isAble(other) && isAlike(other)) ||
    builtInThat((other) => isAble(other) && other.loop !== 'search');
  const cause = fits(definition)
    ? `It would learn each of the ${combinations} combinations of the discrete parts as an action, and the limit is ${MOST_COMBINATIONS}`
    : `It supports ${supportedActions(definition, combinations > 0)}`;
  const advice = able
    ? `${cause}. These can: ${able}.`
    : 'None can: use categorical(n) for a discrete action, or bounded({ shape, low, high }) for a continuous one.';
  const whose = group === undefined ? '' : ` of the group ${group}`;
  throw new UsageError(`${definition.name} cannot take the action space ${action}${whose}. ${advice}`);
}

function checkSearch({ name, loop }: AnyDefinition, { env, selfPlay }: RunRequest): void {
  if (loop !== 'search') return;
  if (!gameRules(env)) {
    const other = `${env.id ?? 'this environment'} is not one. Use ppo, or write it with defineGame()`;
    throw new UsageError(`${name} looks ahead by the rules of a turn-based game, but ${other}.`);
  }
  if (selfPlay !== undefined)
    throw new UsageError(`train: selfPlay has no effect, since ${name} plays against its present self. Remove it.`);
}

function checkDataset(definition: AnyDefinition, { env, dataset }: RunRequest): void {
  const { name } = definition;
  if (dataset && needsDataset(definition)) return checkRecorded(dataset, env);
  if (needsDataset(definition))
    throw new SettingError(
      'dataset',
      `${name} learns from recorded steps, so it needs a dataset (--dataset). "rl record" makes one.`,
    );
  if (!dataset || definition.loop === 'off-policy') return;
  const able = builtInThat(needsDataset);
  throw new UsageError(
    `${name} collects its own steps and takes no dataset. These do: ${able}, and the off-policy ones.`,
  );
}

function checkRemote(definition: AnyDefinition, { remote, workers, workerTimeout }: RunRequest): void {
  if (remote === undefined) return;
  if (typeof remote !== 'function') throw new UsageError('train: remote must be a function that makes a collector.');
  const allowsLag = ({ loop, supports }: AnyDefinition): unknown => loop === 'off-policy' || supports.policyLag;
  if (!allowsLag(definition)) {
    const why =
      definition.loop === 'offline'
        ? 'it collects no steps'
        : definition.loop === 'search'
          ? 'its search runs on the threads of one machine'
          : 'it needs steps from its present weights, and theirs are always a few updates old';
    throw new UsageError(`${definition.name} cannot use remote workers: ${why}. These can: ${builtInThat(allowsLag)}.`);
  }
  if (workers)
    throw new UsageError('A run with remote workers has no threads of its own to collect on. Remove workers.');
  if (workerTimeout !== undefined) throw new UsageError('train: give workerTimeout to the remote collector instead.');
}

/** Refuses what is no environment, and one that is too large for any algorithm. */
export function checkEnv(env: EnvDefinition): void {
  if (!isEnvDefinition(env)) throw new UsageError('train: env must come from defineEnv() or builtInEnv().');
  checkEnvSize(env);
}

export function checkSupport(request: RunRequest): void {
  const { env, algorithm } = request;
  const { definition } = algorithm.factory;
  checkSearch(definition, request);
  checkRemote(definition, request);
  checkAgents(definition, env, algorithm.options);
  for (const members of groupMembers(env)) checkActions(definition, members);
  checkMasks(env);
  checkDataset(definition, request);
}

/** Refuses what an off-policy run cannot put into its buffer. */
export function checkReplay(
  { algorithm: { name }, env, dataset }: RunRequest,
  options: LoopOptions<'off-policy'>,
): void {
  checkHindsight(name, options, env);
  if (!dataset) return;
  if (env.agents) throw new UsageError(`${name}: a dataset cannot hold the steps of many agents. Remove the dataset.`);
  if (options.memory)
    throw new UsageError(`${name}: a dataset lacks the states of the memory that replay stores. Remove one of them.`);
  checkRecorded(dataset, env);
  const rows = dataset.steps * rowsPerStep(options);
  if (rows <= options.bufferSize) return;
  throw new UsageError(
    `${name}: the dataset fills ${rows} rows${options.hindsight ? ' with its hindsight copies' : ''}, but bufferSize is ` +
      `${options.bufferSize}. Raise that, or use a smaller dataset.`,
  );
}

/** Refuses settings for images where no network reads any. */
export function checkImages({ name, options }: Algorithm, env: EnvDefinition, readsState: boolean): void {
  const { observation } = env;
  const state = observation.kind === 'composite' && env.agents && observation.entries[KEYS.state];
  const seen = [...groupMembers(env).map((group) => group.observation), ...(state && readsState ? [state] : [])];
  if (Object.keys(options.imageEncoder ?? {}).length === 0 || seen.flatMap(imagesIn).length > 0) return;
  throw new UsageError(
    state && imagesIn(state).length > 0
      ? `${name}: imageEncoder has no effect, since only the global state is an image, and no central critic reads it. Remove it.`
      : `${name}: imageEncoder is for uint8 images, but the observation is ${observation}. Remove it, or observe uint8.`,
  );
}
