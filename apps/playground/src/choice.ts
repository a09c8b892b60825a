import { TASKS, type Method, type Task } from './tasks.js';

/** What decides a run. The page's address holds it, so that a link repeats the run. */
export interface Choice {
  readonly task: Task;
  readonly method: Method;
  readonly seed: number;
}

const LONGEST_QUOTE = 60;
const quoted = (text: string): string => `“${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;

/** The choice in an address's query. What cannot be used is replaced by its default, and named in `problems`. */
export function choiceIn(query: URLSearchParams): { choice: Choice; problems: string[] } {
  const [id, name, seed] = ['task', 'algorithm', 'seed'].map((key) => query.get(key));
  const task = TASKS.find((known) => known.id === id) ?? TASKS[0];
  const method = task.methods.find((known) => known.name === name) ?? task.methods[0];
  const isSeed = /^\d{1,6}$/.test(seed ?? '0');
  const problems: string[] = [];
  if (id !== null && id !== task.id) problems.push(`There is no task ${quoted(id)} here, so this is ${task.id}.`);
  if (name !== null && name !== method.name) {
    problems.push(`${task.id} has no algorithm ${quoted(name)} here, so this is ${method.title}.`);
  }
  if (!isSeed) problems.push(`The seed ${quoted(seed!)} is not a whole number below a million, so this is seed 0.`);
  return { choice: { task, method, seed: isSeed ? Number(seed) : 0 }, problems };
}

/** The inverse of {@link choiceIn}. */
export function queryOf({ task, method, seed }: Choice): URLSearchParams {
  return new URLSearchParams({ task: task.id, algorithm: method.name, seed: String(seed) });
}

/** Plain data as a programmer would write it. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'string') return `'${value}'`;
  return typeof value === 'object' && value !== null ? `{ ${entries(value)} }` : String(value);
}

function entries(record: object): string {
  return Object.entries(record)
    .map(([key, value]) => `${key}: ${literal(value)}`)
    .join(', ');
}

/** A program that makes the same run. */
export function codeOf({ task, method: { name, options, run }, seed }: Choice): string {
  return [
    "import { builtInEnv } from '@rl/envs';",
    `import { ${name}, train } from '@rl/trainers';`,
    '',
    `const env = builtInEnv(${literal(task.id)});`,
    `const algorithm = ${name}(${options ? literal(options) : ''});`,
    `const agent = await train({ env, algorithm, ${entries({ seed, ...run })} });`,
  ].join('\n');
}

/** A program that uses the task's downloaded policy. */
export function usageOf({ observation, action }: Task): string {
  return [
    "import { createPolicy } from './policy.js';",
    '',
    'const policy = createPolicy();',
    `// observation: ${observation}`,
    'const action = policy.act(observation);',
    `// action: ${action}`,
  ].join('\n');
}
