import { formatPath, isFloat, sizeOf } from '@rl/tensor/internal';
import type { Derived, Pipeline, Value } from '../pipeline.js';
import { actionType, ARRAY_TYPES, wrap, writeAccess, writeRead, writeRecord } from './records.js';
import type { Scope } from './scope.js';
import { indent, quote } from './text.js';

/* What the module of a policy with transforms adds. */

/** JSON would lose the infinities. */
function literal(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const entries = Object.entries(value).map(([key, entry]) => `${key}: ${literal(entry)}`);
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}

function settingsFor({ rule: { op, ...settings }, shape, dtype, from }: Derived): object {
  if (op === 'resize' || op === 'crop') return { ...settings, given: from[0].shape, shape };
  return op === 'join' ? { dtype } : settings;
}

/** What a controller is, in one line for a comment. */
export function controllerNote({ stages, after }: Pipeline): string {
  const rest = after === undefined ? '' : ` Apply ${after} and the transforms before it yourself.`;
  return `The policy inside ${stages.map(({ name }) => name).join(', ')}, which createPolicy leaves to you.${rest}`;
}

export function writeCreateController(scope: Scope, pipeline: Pipeline): string[] {
  const { inputs, stages, outputs, action } = pipeline;
  const values: Value[] = [...inputs.map(({ value }) => value), ...stages.flatMap((stage) => stage.values)];
  const nameOf = (value: Value): string => `array${values.indexOf(value)}`;
  const arrays = values.map((value) => {
    const type = ARRAY_TYPES[isFloat(value.dtype) ? value.dtype : 'int32'];
    return `const ${nameOf(value)} = new ${type}(${sizeOf(value.shape)});`;
  });
  const writeRule = (value: Derived): string => {
    const operands = [nameOf(value), literal(settingsFor(value)), ...value.from.map(nameOf)];
    return `${scope.helper(value.rule.op)}(${operands.join(', ')})`;
  };
  const chain = stages.map(({ name, values: own, repeat }) => {
    return `{ rules: [${own.map(writeRule).join(', ')}]${repeat ? `, repeat: ${repeat}` : ''} }, // ${name}`;
  });
  const answer = writeRecord(action, {
    leaf(leaf) {
      const held = writeAccess(leaf);
      if (leaf.scalings.length === 0) return actionType(leaf) === 'number' ? held : `${held}.slice()`;
      return leaf.scalings.reduce((x, scaling) => `${scope.helper('toBounds')}(${x}, ${literal(scaling)})`, held);
    },
    separator: ',',
  });
  const parts = [
    'load(observation) {',
    ...indent(inputs.map((leaf) => `${writeRead(scope, leaf, nameOf(leaf.value))};`)),
    '},',
    'stages: [',
    ...indent(chain),
    '],',
    ...wrap('observation: ', writeRecord(outputs, { leaf: ({ value }) => nameOf(value), separator: ',' }), ','),
    ...wrap('answer: (action) => (', answer, '),'),
  ];
  return [
    `// ${controllerNote(pipeline)} Call act on every frame.`,
    ...inputs.map(({ path, spec }) => `// ${quote(formatPath(path))}: ${spec}`),
    'export function createController(options) {',
    ...indent([...arrays, `return ${scope.helper('control')}(createPolicy(options), {`, ...indent(parts), '});']),
    '}',
  ];
}
