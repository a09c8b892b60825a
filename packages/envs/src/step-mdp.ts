import { KEYS, TensorDict, UsageError, type Fields, type NdArray, type Path } from '@rl/tensor';
import { checkOptions, setEntry } from '@rl/tensor/internal';

/** Options of {@link stepMdp}. Keys are paths in the result, such as `['agents', 'action']`. */
export interface StepMdpOptions {
  /** Carries over the entries outside `next`. Without it, only the action keys are carried over. Default true. */
  readonly keepOther?: boolean;
  /** Default true. */
  readonly excludeReward?: boolean;
  /** Default false. */
  readonly excludeDone?: boolean;
  /** Default true. */
  readonly excludeAction?: boolean;
  /** Default `[['action']]`. */
  readonly actionKeys?: readonly Path[];
  /** Default `[['reward']]`. */
  readonly rewardKeys?: readonly Path[];
  /** Default `[['done'], ['terminated'], ['truncated']]`. */
  readonly doneKeys?: readonly Path[];
}

const OPTIONS = [
  'keepOther',
  'excludeReward',
  'excludeDone',
  'excludeAction',
  'actionKeys',
  'rewardKeys',
  'doneKeys',
] as const;
const ACTION_KEYS = [[KEYS.action]];
const REWARD_KEYS = [[KEYS.reward]];
const DONE_KEYS = [[KEYS.done], [KEYS.terminated], [KEYS.truncated]];

type Entry = NdArray | Fields;

/** Enough to tell the two kinds of entry apart, since a TensorDict has checked them. */
const isLeaf = (entry: Entry): entry is NdArray => typeof entry.dtype === 'string';

function checkPaths(name: string, paths: readonly Path[]): readonly Path[] {
  if (Array.isArray(paths) && paths.every(Array.isArray)) return paths;
  throw new UsageError(`stepMdp: ${name} must be a list of paths, such as [['agents', 'action']].`);
}

/** Whether one of the paths, which all lead to this depth, ends at `key`. */
function endsAt(paths: readonly Path[], depth: number, key: string): boolean {
  for (let i = 0; i < paths.length; i++) if (paths[i].length === depth + 1 && paths[i][depth] === key) return true;
  return false;
}

/**
 * Copies the structure of `source` into `target`, sharing its arrays. Records that would be empty are left out.
 *
 * @param only - If given, only what lies at or under these paths is copied.
 */
function overlay(
  target: Record<string, Entry>,
  source: Fields,
  depth: number,
  dropped: readonly Path[],
  only: readonly Path[] | undefined,
  skipped?: string,
): void {
  for (const key in source) {
    if (key === skipped || endsAt(dropped, depth, key)) continue;
    const entry = source[key];
    const whole = only === undefined || endsAt(only, depth, key);
    if (isLeaf(entry)) {
      if (whole) setEntry(target, key, entry);
      continue;
    }
    const through = (path: Path): boolean => path[depth] === key;
    const record = Object.hasOwn(target, key) && !isLeaf(target[key]) ? (target[key] as Record<string, Entry>) : {};
    overlay(record, entry, depth + 1, dropped.filter(through), whole ? undefined : only.filter(through));
    if (Object.keys(record).length > 0) setEntry(target, key, record);
  }
}

/**
 * The root of the step that follows a transition: the entries under `next`, laid over the others. It shares the
 * transition's arrays, and does not change it.
 */
export function stepMdp<F>(transition: TensorDict<F>, options: StepMdpOptions = {}): TensorDict {
  checkOptions('stepMdp', options, OPTIONS);
  const { keepOther = true, excludeReward = true, excludeDone = false, excludeAction = true } = options;
  const actionKeys = options.actionKeys ? checkPaths('actionKeys', options.actionKeys) : ACTION_KEYS;
  const rewardKeys = options.rewardKeys ? checkPaths('rewardKeys', options.rewardKeys) : REWARD_KEYS;
  const doneKeys = options.doneKeys ? checkPaths('doneKeys', options.doneKeys) : DONE_KEYS;
  const fields = transition.fields as Fields;
  const next = fields?.[KEYS.next];
  if (next === undefined || isLeaf(next))
    throw new UsageError('stepMdp: give a TensorDict with a record under "next".');

  const dropped: Path[] = [];
  if (excludeReward) for (const path of rewardKeys) dropped.push(path);
  if (excludeDone) for (const path of doneKeys) dropped.push(path);
  if (excludeAction) for (const path of actionKeys) dropped.push(path);
  const result = {};
  overlay(result, fields, 0, dropped, keepOther ? undefined : actionKeys, KEYS.next);
  overlay(result, next, 0, dropped, undefined);
  return new TensorDict(result, transition.batchShape);
}
