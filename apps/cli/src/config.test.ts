import { expect, test } from '@jest/globals';
import { applyAssignments, parseAssignment } from './assignments.js';
import { readConfig } from './config.js';
import { sandbox } from './testing/sandbox.js';
import { stringifyYaml } from './yaml.js';

const { write } = sandbox();
const read = (content) => readConfig(write('config.yaml', content));
const TEXT = 'steps: 100_000\nlearningRate:\n  from: 3e-4\n  to: 0\nmaxGradientNorm: null\nenv: "1e3"\n';
const SETTINGS = { steps: 100_000, learningRate: { from: 3e-4, to: 0 }, maxGradientNorm: null, env: '1e3' };

test.each([
  ['YAML', TEXT],
  ['JSON', JSON.stringify(SETTINGS, null, '\t')],
  ['a byte-order mark and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['quoted numbers', TEXT.replace(/100_000|3e-4/g, "'$&'")],
  ['a line for editors', JSON.stringify({ $schema: './config.schema.json', ...SETTINGS })],
  ['a version', `version: 1\n${TEXT}`],
])('reads %s', (_, content) => {
  expect(read(content)).toEqual(SETTINGS);
});

test.each([
  ['', 'it is empty'],
  ['# steps: 5\n', 'it is empty'],
  ['steps: 5\nalgorithm:\n', 'config.yaml:2: algorithm has no value'],
  ['temperature: { max }', 'max has no value'],
  ['steps: 5\nsteps: 6', 'config.yaml:2: steps is already set on line 1'],
  ['steps: 5\n---\nseed: 6', 'config.yaml:2: a second document'],
  ['seed: 1\ngamma: 0,99', 'config.yaml:2: 0,99 is ambiguous'],
  ['steps: 100.000', 'config.yaml:1: 100.000 is ambiguous'],
  ['hidden: [1,024]', 'config.yaml:1: 024 is ambiguous'],
  ['seed: !!binary AAAA', 'has no use in settings'],
  ['env.length: "5"', 'config.yaml:1: "5" is ambiguous. Leave out the quotes, or write !!str 5'],
  ['seed: *nothing', 'nothing'],
  ['a: &a [*a]', 'nested more than 8 deep'],
  ['steps: 5\nversion: 2', 'config.yaml:2: the file has format version 2, but this release reads 1. Upgrade rl.'],
  ['version: 0.1.0', 'version "0.1.0", but this release reads 1. Correct the entry'],
  ['- steps', 'settings by name'],
  ['```yaml\nsteps: 5\n```', 'config.yaml:1: Implicit keys need to be on a single line'],
  ['seed: 1\nsteps:\u00a05\n', 'config.yaml:2: Implicit map keys need to be followed by map values'],
  ['// mine\nseed: 1\n', 'config.yaml:1: Implicit keys need to be on a single line'],
])('refuses %j', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a JSON file may have comments, and two slashes in a text start none', () => {
  const text = `// it's mine\n${JSON.stringify(SETTINGS, null, 2).replace(',', ',// "a": 1,')}`;
  expect(readConfig(write('config.json', text))).toEqual(SETTINGS);
  expect(readConfig(write('config.json', '{ "out": "a //b\\" //c" // d\n}'))).toEqual({ out: 'a //b" //c' });
  expect(read('out: //server/runs')).toEqual({ out: '//server/runs' });
});

test("an environment's texts stay as they are, also when they are written and read again", () => {
  const settings = {
    'env.cell': 'Wall',
    'env.out': 5,
    'env.texts': ['no', '5', '010', '0,5', '1_0', ' 5', 'null', ''],
    'env.a': { b: 'on' },
  };
  expect(read(stringifyYaml(settings))).toEqual(settings);
  expect(read('env.cell: Wall\nenv.walls: no\nenv.size: 1_000')).toEqual({
    'env.cell': 'Wall',
    'env.walls': false,
    'env.size': 1000,
  });
});

test('words are read in any case, and flags as people write them', () => {
  const text = 'algorithm: PPO\nactivation: ReLU\nmemory: { cell: LSTM }\na: Yes\nb: "off"\nenv: No';
  expect(read(text)).toEqual({
    algorithm: 'ppo',
    activation: 'relu',
    memory: { cell: 'lstm' },
    a: true,
    b: false,
    env: 'No',
  });
  expect(parseAssignment('learningRate.curve=Cosine').value).toBe('cosine');
});

const aliases = [1, 2, 3, 4, 5, 6].map((i) => `a${i}: &a${i} [${Array(9).fill(`*a${i - 1}`)}]`);

test.each([
  ['size', `# ${'x'.repeat(65_536)}`, 'larger than 64 KiB'],
  ['nesting', `hidden: ${'['.repeat(60_000)}`, 'config.yaml:1: it is nested more than 8 deep'],
  ['nesting by blocks', `${'- '.repeat(30_000)}1`, 'nested more than 8 deep'],
  ['values, through aliases', ['a0: &a0 1', ...aliases].join('\n'), 'more than 10000 values'],
])('refuses what passes the limit of %s', (_, content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('an assignment replaces one part of a setting', () => {
  expect(applyAssignments(SETTINGS, [parseAssignment('learningRate.to=1e-5')])).toEqual({
    ...SETTINGS,
    learningRate: { from: 3e-4, to: 1e-5 },
  });
  expect(parseAssignment('hidden=[8, 8]').value).toEqual([8, 8]);
  expect(() => parseAssignment('gamma')).toThrow('KEY=VALUE');
  expect(() => parseAssignment('gamma= ')).toThrow('it is empty');
});

test('inputs, whose keys hold dots, survives a file and --set', () => {
  const board = { as: 'board', codes: [[0, 0.5, 1e-7]], player: { row: { array: 'observation.cell', index: 0 } } };
  const inputs = { 'observation.cell': board, 'observation.env': { as: 'list' } };
  expect(read(stringifyYaml({ inputs }))).toEqual({ inputs });
  const after = (...set) => applyAssignments({}, set.map(parseAssignment), { inputs }).inputs;
  expect(after('inputs.observation.env=null', 'inputs.observation.cell.player.row.index=1')).toEqual({
    'observation.cell': { ...board, player: { row: { array: 'observation.cell', index: 1 } } },
  });
  expect(after('inputs.observation.a={as: list}', 'inputs.observation.b.as=list')).toEqual({
    ...inputs,
    'observation.a': { as: 'list' },
    'observation.b': { as: 'list' },
  });
});
