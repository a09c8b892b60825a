import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { exportJs, exportOnnx, exportSafetensors, type ExportablePolicy, type ExportOptions } from '@rl/export';
import { UsageError } from '@rl/tensor';
import { checkChoice, messageOf } from '@rl/tensor/internal';
import { readStateFile } from '@rl/tensor/node';
import { formatCount, report, type JsonFlag } from '../output.js';
import { runIn } from './eval.js';

type ExportFlags = JsonFlag &
  ExportOptions & { readonly format: string; readonly output: string; readonly best?: boolean };
type Files = [path: string, content: string | Uint8Array][];

const FORMATS = {
  js(policy, { output, group }) {
    if (!/\.m?js$/.test(output)) {
      throw new UsageError(`--format js writes an ES module, so name a file that ends in .js or .mjs, not ${output}.`);
    }
    const { module, declarations } = exportJs(policy, { group });
    return [
      [output, module],
      [output.replace(/\.(m?)js$/, '.d.$1ts'), declarations],
    ];
  },
  onnx: (policy, { output, group }) => [[output, exportOnnx(policy, { group })]],
  safetensors(policy, { output, group }) {
    if (group !== undefined) throw new UsageError("--format safetensors writes every group's weights; drop --group.");
    return [[output, exportSafetensors(policy)]];
  },
} satisfies Record<string, (policy: ExportablePolicy, flags: ExportFlags) => Files>;

/** Whether a file is some run's manifest, policy or checkpoint. */
function belongsToRun(path: string): boolean {
  if (basename(path) === 'run.json') return existsSync(path);
  try {
    readStateFile(path);
    return true;
  } catch {
    return false;
  }
}

export function exportCommand(directory: string, flags: ExportFlags): void {
  const format = checkChoice('rl export', 'format', flags.format, Object.keys(FORMATS) as (keyof typeof FORMATS)[]);
  if (belongsToRun(flags.output)) {
    throw new UsageError(
      `${flags.output} is part of a saved run, which is never overwritten. Choose another --output.`,
    );
  }
  const files = FORMATS[format](runIn(directory, flags).policy, flags).map(([path, content]) => {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    } catch (cause) {
      throw new UsageError(`Cannot write ${path}: ${messageOf(cause)}. Choose another --output.`, { cause });
    }
    return { path, bytes: Buffer.byteLength(content) };
  });
  report(flags, { format, files }, () =>
    files.map(({ path, bytes }) => `${path}: ${formatCount(bytes)} bytes`).join('\n'),
  );
}
