import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { ndarray, zeros } from '@rl/tensor';
import { everything, programOf, scaling } from '../testing/programs.js';
import { GraphCache } from './graph-cache.js';
import { hashGraph } from './graph-hash.js';
import { INSTRUCTION_SETS } from './instruction-sets.js';

let folder, generated;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'rl-graphs-'));
  generated = jest.fn();
});
afterEach(() => rmSync(folder, { recursive: true }));

/** As a new process would. Only the passes read the instruction set's machine. */
function build(graph, { code = 'code', compiler = 'cc', wanted = 1, start = () => wanted } = {}) {
  const [set] = INSTRUCTION_SETS;
  let hasGenerated = false;
  const instructions = {
    ...set,
    get machine() {
      hasGenerated = true;
      return set.machine;
    },
  };
  const toolchain = { identity: compiler, instructions, build: (source, path) => writeFileSync(path, source) };
  const built = new GraphCache(folder, toolchain, code ?? undefined).build(graph, wanted, start);
  if (hasGenerated) generated();
  return built;
}

const shifted = (...values) =>
  programOf({ x: zeros([2]), unused: zeros([2]) }, {}, (b, { x }) => ({
    outputs: { y: b.apply('add', x, b.constant(ndarray(values))) },
  })).graph;
const filesEndingIn = (ending) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? [join(folder, name)] : []));

test.each([
  ['products and a scan', () => everything(3, 4, 5).program.graph],
  ['a constant and an unused input', () => shifted(1, 2)],
])('a graph with %s goes through the passes once', (_, make) => {
  const first = build(make());
  expect(build(make())).toStrictEqual(first);
  expect(generated).toHaveBeenCalledTimes(1);
});

test("a constant's values are not stored", () => {
  build(shifted(31337, 2));
  for (const path of filesEndingIn('')) expect(readFileSync(path, 'utf8')).not.toMatch(/\b31337\b/);
});

test.each([{ code: 'rebuilt' }, { compiler: 'clang' }, { wanted: 2 }])('%j is another entry', (change) => {
  for (const settings of [{}, change, {}, change]) build(scaling().graph, settings);
  expect(generated).toHaveBeenCalledTimes(2);
});

test('passes of unknown identity always run', () => {
  for (let i = 0; i < 2; i++) build(scaling().graph, { code: null });
  expect(generated).toHaveBeenCalledTimes(2);
});

test('code is for the threads that really started', () => {
  const square = zeros([1, 512, 512]);
  const { graph } = programOf({ x: square }, {}, (b, { x }) => ({
    outputs: { y: b.node({ op: 'matmul', transposeA: false, transposeB: false }, [x, x], square) },
  }));
  expect([2, 2, 1, 2].map((started) => build(graph, { wanted: 2, start: () => started }).threads)).toEqual([
    2, 2, 1, 2,
  ]);
  expect(generated).toHaveBeenCalledTimes(3);
});

test('a small graph starts no threads', () => {
  const start = jest.fn(() => 2);
  for (let i = 0; i < 2; i++) build(scaling().graph, { wanted: 2, start });
  expect(start).not.toHaveBeenCalled();
});

test.each([
  ['note', () => filesEndingIn('.note')[0]],
  ['library', ({ library }) => library],
])('a damaged %s is made again', (_, pathIn) => {
  const first = build(shifted(1, 2));
  const whole = readFileSync(pathIn(first), 'utf8');
  writeFileSync(pathIn(first), whole.replace(/\d/, '77'));
  expect(build(shifted(1, 2))).toEqual(first);
  expect(readFileSync(pathIn(first), 'utf8')).toBe(whole);
});

test('graphs that differ in one value have different hashes, also where JSON has no word for it', () => {
  const fills = [0, -0, NaN, Infinity, -Infinity].map((shift) => scaling(shift).graph);
  const { graph } = everything(3, 4, 5).program;
  const inScan = (node) => ({ ...node, body: fills[0] });
  const graphs = [...fills, shifted(1, 0), shifted(1, -0), graph];
  graphs.push({ ...graph, nodes: graph.nodes.map((node) => (node.op === 'scan' ? inScan(node) : node)) });
  expect(new Set(graphs.map((each) => hashGraph(each, '').hash)).size).toBe(graphs.length);
});
