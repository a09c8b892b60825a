import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { zeros, type Fields, type NdArray } from '@rl/tensor';
import { bytesOf, formatPath, leavesOf } from '@rl/tensor/internal';

const PYTHON = process.env.RL_PYTHON ?? 'python3';
const MODULES = ['onnx', 'onnxruntime', 'safetensors'];
const FINDER = 'import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))';

/** Whether `RL_PYTHON` has what .ci/requirements-export.txt lists. */
export const HAS_READERS = spawnSync(PYTHON, ['-c', FINDER, ...MODULES]).status === 0;
export const NO_READERS = `RL_PYTHON lacks one of ${MODULES.join(', ')}`;

const mapValues = (record, change) => Object.fromEntries(Object.entries(record).map(([key, x]) => [key, change(x)]));
const base64 = (data) => Buffer.from(bytesOf(data)).toString('base64');

/** Some records of one row each, as one array for each key, under the name that a model gives it. */
export function columnsOf(rows: readonly Fields[]): Record<string, NdArray> {
  const leaves = rows.map(leavesOf);
  const columns = leaves[0].map(([path, { shape, dtype, data }], i) => {
    const column = zeros(shape.with(0, rows.length), dtype);
    leaves.forEach((row, at) => column.data.set(row[i][1].data, at * data.length));
    return [formatPath(path), column];
  });
  return Object.fromEntries(columns);
}

/** Has one Python process read each `{ format, file }`, and run each model on its `rows`. */
export function readOutside(requests) {
  const script = fileURLToPath(new URL('outside_readers.py', import.meta.url));
  const encode = ({ data, ...type }) => ({ ...type, base64: base64(data) });
  const decode = ({ shape, dtype, base64: text }) => {
    const array = zeros(shape, dtype);
    bytesOf(array.data).set(Buffer.from(text, 'base64'));
    return array;
  };
  const input = JSON.stringify(
    requests.map(({ format, file, rows }) => ({
      format,
      file: base64(file),
      arrays: rows && mapValues(columnsOf(rows), encode),
    })),
  );
  const answers = JSON.parse(execFileSync(PYTHON, [script], { input, encoding: 'utf8', maxBuffer: 2 ** 28 }));
  return answers.map((answer) => ({ ...answer, outputs: mapValues(answer.outputs, decode) }));
}
