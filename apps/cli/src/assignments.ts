import { UsageError } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';
import { parseValue, type Settings } from './config.js';
import { envOptionsIn, isEnvOption, withEnvOptions } from './env-options.js';
import { TEXT_KEYS } from './yaml.js';

/** A value for a setting, or for a part of one. */
export interface Assignment {
  /** `temperature.max` has two. */
  readonly keys: readonly string[];
  readonly value: unknown;
}

/** Splits `--set temperature.max=2` into its keys and its value, which is read as YAML. */
export function parseAssignment(text: string): Assignment {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) throw new UsageError(`--set takes KEY=VALUE, such as gamma=0.98; got "${text}".`);
  const key = name.trim();
  const isText = TEXT_KEYS.includes(key) && !(key === 'env' && value.trim().startsWith('{'));
  return { keys: key.split('.'), value: isText ? value.trim() : parseValue(`--set ${name}`, value, key) };
}

/** Whether it says which environment to use. A record under `env` holds options instead. */
export const namesEnv = ({ keys, value }: Assignment): boolean => keys.join('.') === 'env' && !isRecord(value);

/** The assignments of a record whose keys may be dotted, as `env.length` is. */
export function assignmentsIn(settings: Settings): Assignment[] {
  const isDotted = (key: string): boolean => isEnvOption(key) || key.startsWith('evaluation.');
  return Object.entries(settings).map(([key, value]) => ({ keys: isDotted(key) ? key.split('.') : [key], value }));
}

/** `evaluation` names its environment as the run does: by `env`, with the options beside that as `env.NAME`. */
function assignedEvaluation(current: unknown, { keys: [, ...keys], value }: Assignment): unknown {
  if (keys.length > 0) return applyAssignments(isRecord(current) ? current : {}, [{ keys, value }]);
  return isRecord(value) ? applyAssignments({}, assignmentsIn(value)) : value;
}

/** A copy of `current` with the entry at `keys` replaced. */
function assigned(current: unknown, [key, ...below]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const record = isRecord(current) ? current : {};
  return { ...record, [key]: assigned(record[key], below, value) };
}

/** The keys of `inputs` have dots of their own, as `observation.board` has. Null removes one, so its array is read as numbers. */
function assignedInputs(current: unknown, keys: readonly string[], value: unknown): unknown {
  if (keys.length === 0) return value;
  const inputs = isRecord(current) ? current : {};
  const nameOfLength = (length: number): string => keys.slice(0, length).join('.');
  const known = keys.findLastIndex((_, i) => Object.hasOwn(inputs, nameOfLength(i + 1))) + 1;
  const isWhole = value === null || isRecord(value) || keys.length === 1;
  const length = known || (isWhole ? keys.length : keys.length - 1);
  const name = nameOfLength(length);
  if (value !== null || length < keys.length) return assigned(inputs, [name, ...keys.slice(length)], value);
  const { [name]: _, ...others } = inputs;
  return others;
}

/** @param usual - What a part is set on, where the settings lack the whole. */
export function applyAssignments(start: Settings, assignments: readonly Assignment[], usual: Settings = {}): Settings {
  return assignments.reduce((settings, assignment) => {
    const [key, ...below] = assignment.keys;
    if (key === 'env' && !namesEnv(assignment))
      return withEnvOptions(settings, assigned(envOptionsIn(settings), below, assignment.value) as Settings);
    if (key === 'evaluation') return { ...settings, evaluation: assignedEvaluation(settings.evaluation, assignment) };
    const assign = key === 'inputs' ? assignedInputs : assigned;
    return { ...settings, [key]: assign(settings[key] ?? usual[key], below, assignment.value) };
  }, start);
}

const namesEvaluationEnv = ({ keys: [first, ...keys], value }: Assignment): boolean =>
  first === 'evaluation' && namesEnv({ keys, value });

const isPartOf = (whole: Assignment, part: Assignment): boolean =>
  !namesEnv(whole) && !namesEvaluationEnv(whole) && part.keys.join('.').startsWith(`${whole.keys.join('.')}.`);

/**
 * Refuses an assignment that an argument, a flag or one of another key would wipe out.
 *
 * @param given - The settings of the arguments and the flags.
 */
export function checkAssignments(assignments: readonly Assignment[], given: Settings = {}): void {
  for (const [i, assignment] of assignments.entries()) {
    const [[key], name] = [assignment.keys, assignment.keys.join('.')];
    if (given[key] !== undefined && (key !== 'env' || namesEnv(assignment))) {
      const rival = ['algorithm', 'env'].includes(key) ? `the argument ${given[key]}` : flagFor(key);
      throw new UsageError(`--set ${name} would have no effect beside ${rival}. Remove one of the two.`);
    }
    const rival = assignments
      .slice(i + 1)
      .find((later) => isPartOf(later, assignment) || (isPartOf(assignment, later) && !isRecord(assignment.value)));
    if (rival)
      throw new UsageError(
        `${name} would have no effect, since ${rival.keys.join('.')} replaces it. Remove one of the two.`,
      );
  }
}

/** The flag of a setting, such as `--checkpoint-seconds`. */
export function flagFor(key: string): string {
  return key === 'stopAtReturn' ? '--until' : `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The environment's options after the `--set` of a command that has no other settings. */
export function assignedEnvOptions(set: readonly string[] = [], recorded: Settings = {}): Settings {
  const assignments = set.map(parseAssignment);
  const other = assignments.find((assignment) => assignment.keys[0] !== 'env' || namesEnv(assignment));
  if (other) {
    const name = other.keys.join('.');
    throw new UsageError(`Here --set takes only the environment's options, such as env.length=5; got ${name}.`);
  }
  checkAssignments(assignments);
  return envOptionsIn(applyAssignments(recorded, assignments));
}
