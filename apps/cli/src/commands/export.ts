import { exportedTransforms, exportJs, exportOnnx, exportSafetensors } from '@rl/export';
import type { ExportablePolicy, OnnxOptions } from '@rl/export';
import { UsageError } from '@rl/tensor';
import { checkChoice } from '@rl/tensor/internal';
import { startsLike } from '@rl/tensor/internal/node';
import { writeOutputs } from '../output-file.js';
import { formatCount, report, type JsonFlag } from '../output.js';
import { runIn } from './eval.js';

type ExportFlags = JsonFlag &
  OnnxOptions & { readonly format: string; readonly output: string; readonly best?: boolean };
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
  onnx: (policy, { output, group, transforms }) => [[output, exportOnnx(policy, { group, transforms })]],
  safetensors(policy, { output, group }) {
    if (group !== undefined) throw new UsageError("--format safetensors writes every group's weights; drop --group.");
    return [[output, exportSafetensors(policy)]];
  },
} satisfies Record<string, (policy: ExportablePolicy, flags: ExportFlags) => Files>;

/** How the exports of every release start. A run's own policy has other metadata. */
const STARTS = [
  /^(\xef\xbb\xbf)?\/\/ A trained policy, exported by rl\./,
  /^(\xef\xbb\xbf)?\/\*\* Numbers in row-major order: a typed array/,
  // eslint-disable-next-line no-control-regex -- ONNX's fields 1 and 2: the IR version, and the producer's name.
  /^\x08.\x12\x02rl/s,
  /^.{8}\{"__metadata__":\{"observation":"/s,
];

const isExport = (path: string): boolean => STARTS.some((start) => startsLike(path, start));

/** Who applies the transforms of the run's environment. */
function transformLines(policy: ExportablePolicy, { format, transforms }: ExportFlags): string[] {
  if (format === 'safetensors') return [];
  const { names, after } = exportedTransforms(policy);
  const lines =
    after === undefined ? [] : [`No export can apply ${after}, so apply that and the transforms before it yourself.`];
  if (names.length === 0) return lines;
  const list = names.join(', ');
  if (format === 'js') return [`createController() applies ${list}; createPolicy() leaves that to you.`, ...lines];
  return [
    transforms ? `The model applies ${list}.` : `The model leaves ${list} to you, unless you add --transforms.`,
    ...lines,
  ];
}

export function exportCommand(directory: string, flags: ExportFlags): void {
  const format = checkChoice('rl export', 'format', flags.format, Object.keys(FORMATS) as (keyof typeof FORMATS)[]);
  if (flags.transforms && format !== 'onnx') {
    const why =
      format === 'js' ? "A module's createController() always applies them" : 'safetensors holds only weights';
    throw new UsageError(`--transforms is for --format onnx. ${why}, so drop the flag.`);
  }
  const { policy } = runIn(directory, flags);
  const contents = FORMATS[format](policy, flags);
  writeOutputs(
    contents.map(([path, content]) => ({ path, content, isOwn: isExport, advice: 'Choose another --output.' })),
  );
  const files = contents.map(([path, content]) => ({ path, bytes: Buffer.byteLength(content) }));
  report(flags, { format, files }, () =>
    [...files.map(({ path, bytes }) => `${path}: ${formatCount(bytes)} bytes`), ...transformLines(policy, flags)].join(
      '\n',
    ),
  );
}
