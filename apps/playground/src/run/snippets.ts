import type { RunSettings } from '../sandbox/index.js';

/** Plain data as a programmer would write it. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'string') return `'${value}'`;
  return typeof value === 'object' && value !== null ? `{ ${entries(value)} }` : String(value);
}

function entries(record: object): string {
  return Object.entries(record)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${literal(value)}`)
    .join(', ');
}

/** A program that makes a run with these settings on the downloaded game. */
export function trainingCode({ algorithm, seed, ...rest }: RunSettings): string {
  return [
    `import { ${algorithm ? `${algorithm.name}, ` : ''}train } from '@rl/trainers';`,
    "import env from './game.js';",
    '',
    ...(algorithm
      ? [`const algorithm = ${algorithm.name}(${algorithm.options ? literal(algorithm.options) : ''});`]
      : []),
    `const agent = await train({ env, ${algorithm ? 'algorithm, ' : ''}${entries({ seed, ...rest })} });`,
  ].join('\n');
}

/** A program that uses a downloaded policy. */
export const USING_CODE = [
  "import { createPolicy } from './policy.js';",
  '',
  'const policy = createPolicy();',
  'const action = policy.act(observation);',
].join('\n');
