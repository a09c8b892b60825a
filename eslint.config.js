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
  export: ['compiler'],
  mujoco: ['envs'],
  gymnasium: ['envs'],
  scattering: ['envs'],
  video: ['envs'],
  objectives: ['nn'],
  collectors: ['envs', 'compiler'],
  distributed: ['collectors'],
  trainers: ['objectives', 'collectors', 'buffers'],
};

/** Code that needs Node sits behind a `/node` entry point or an export condition, so the rest bundles for a browser. */
const NODE_ONLY = ['**/src/node.ts', '**/src/node/**', '**/src/native/**', '**/src/cuda/**', 'packages/distributed/**'];
const TESTS = ['**/*.test.ts', '**/testing/**'];

const below = (name) => BUILDS_ON[name].flatMap((other) => [other, ...below(other)]);

function importRules(name) {
  const allowed = below(name);
  const graph = [
    { regex: `^@rl/(?!(${allowed.join('|')})(/|$))`, message: `@rl/${name} builds on: ${allowed.join(', ')}.` },
  ];
  if (name !== 'runtime' && !allowed.includes('runtime')) {
    graph.push({ regex: '^@tensorflow/', message: `@rl/${name} never loads TensorFlow.js.` });
  }
  const node = { regex: `^(node:|(${builtinModules.join('|')})$)|/node(\\.js$|/|$)`, message: 'Move it to src/node/.' };
  const files = [`packages/${name}/src/**`];
  const dynamic = graph.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return [
    {
      files,
      ignores: TESTS,
      rules: { 'no-restricted-imports': ['error', { patterns: graph }], 'no-restricted-syntax': ['error', ...dynamic] },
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
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/internal(/|$)', message: 'Use only what is public.' }] },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'Identifier[name=/^(inner|outer|insertAdjacent)HTML$/]', message: 'Write text, not HTML.' },
      ],
    },
  },
  Object.keys(BUILDS_ON).flatMap(importRules),
);
