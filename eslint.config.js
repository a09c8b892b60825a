import { builtinModules } from 'node:module';
import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import declaredImports from './scripts/declared-imports.mjs';

/** The package graph: what each package builds on directly. It may also import what those build on. */
const BUILDS_ON = {
  tensor: [],
  compiler: ['tensor'],
  runtime: ['compiler'],
  nn: ['runtime'],
  envs: ['tensor'],
  buffers: ['tensor'],
  datasets: ['tensor'],
  search: ['envs', 'compiler'],
  export: ['search'],
  mujoco: ['envs'],
  gymnasium: ['envs'],
  games: ['envs'],
  scattering: ['envs'],
  video: ['envs'],
  viewer: ['envs'],
  'tensor-envs': ['runtime', 'envs'],
  objectives: ['nn'],
  collectors: ['search'],
  distributed: ['collectors'],
  trainers: ['objectives', 'collectors', 'buffers', 'tensor-envs', 'viewer'],
};

/** Code that needs Node sits behind a `/node` entry point or an export condition, so the rest bundles for a browser. */
const NODE_ONLY = ['**/src/node.ts', '**/src/node/**', '**/src/native/**', '**/src/cuda/**', 'packages/distributed/**'];
const TESTS = ['**/*.test.ts', '**/testing/**'];

const below = (name) => BUILDS_ON[name].flatMap((other) => [other, ...below(other)]);

const INTERNAL = { regex: '/internal(/|\\.js$|$)', message: 'Use only what is public.' };
const AS_NEVER = { selector: ':matches(TSAsExpression, TSTypeAssertion) > TSNeverKeyword', message: 'Keep the type.' };
const AS_HTML = { selector: 'Identifier[name=/^(inner|outer|insertAdjacent)HTML$/]', message: 'Write text, not HTML.' };

/** An algorithm `depth` folders below src/ reaches the rest of its package only through the public contract. */
const contractOnly = (depth) => ({
  regex: `^(\\.\\./){${depth}}(?!algorithm/index\\.js$)`,
  message: 'A built-in algorithm uses only what a user can: import from algorithm/index.js.',
});

/** Further limits on some files of a package. A later entry replaces an earlier one for the files that both match. */
const STRICTER = [
  { name: 'viewer', glob: '**', syntax: [AS_HTML] },
  { name: 'objectives', glob: '**', imports: [INTERNAL] },
  { name: 'trainers', glob: '**', syntax: [AS_NEVER] },
  { name: 'trainers', glob: 'algorithms/*.ts', imports: [INTERNAL, contractOnly(1)], syntax: [AS_NEVER] },
  { name: 'trainers', glob: 'algorithms/*/**/*.ts', imports: [INTERNAL, contractOnly(2)], syntax: [AS_NEVER] },
];

function importRules({ name, glob = '**', imports = [], syntax = [] }) {
  const allowed = below(name);
  const graph = [
    { regex: `^@rl/(?!(${allowed.join('|')})(/|$))`, message: `@rl/${name} builds on: ${allowed.join(', ')}.` },
    ...imports,
  ];
  if (name !== 'runtime' && !allowed.includes('runtime')) {
    graph.push({ regex: '^@tensorflow/', message: `@rl/${name} never loads TensorFlow.js.` });
  }
  const node = { regex: `^(node:|(${builtinModules.join('|')})$)|/node(\\.js$|/|$)`, message: 'Move it to src/node/.' };
  const files = [`packages/${name}/src/${glob}`];
  const dynamic = graph.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return [
    {
      files,
      ignores: TESTS,
      rules: {
        'no-restricted-imports': ['error', { patterns: graph }],
        'no-restricted-syntax': ['error', ...dynamic, ...syntax],
      },
    },
    {
      files,
      ignores: [...TESTS, ...NODE_ONLY],
      rules: {
        'no-restricted-imports': ['error', { patterns: [...graph, node] }],
        'no-restricted-globals': ['error', 'process', 'Buffer', 'require'],
      },
    },
  ];
}

export default tseslint.config(
  { ignores: ['**/dist/', '**/.venv/', '.ci/tools/', 'runs/', 'docs/api/', 'testing/formats/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random', message: 'Draw from an Rng.' }],
    },
  },
  {
    files: ['**/src/**/*.ts'],
    ignores: TESTS,
    plugins: { workspace: { rules: { 'declared-imports': declaredImports } } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error', 'workspace/declared-imports': 'error' },
  },
  {
    files: ['apps/playground/src/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': ['error', { patterns: [INTERNAL] }],
      'no-restricted-syntax': ['error', AS_HTML],
    },
  },
  // A user's page has no Rng.
  { files: ['apps/cli/template/**'], rules: { 'no-restricted-properties': 'off' } },
  Object.keys(BUILDS_ON).flatMap((name) => importRules({ name })),
  STRICTER.flatMap(importRules),
);
