// Usage: node scripts/config-schema.mjs [--check]
// Writes the JSON Schema of a config file, from the built schemas of the settings and of each algorithm's options.
import { readFileSync, writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { CONFIG_VERSION } from '../apps/cli/dist/config.js';
import { RUN_SETTINGS } from '../apps/cli/dist/settings-schema.js';
import { algorithmNamed, ALGORITHMS } from '../packages/trainers/dist/index.js';

const definitions = {
  number: {
    anyOf: [{ type: 'number' }, { type: 'string', pattern: '^[+-]?(\\d+(_\\d+)*(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?$' }],
  },
  module: { type: 'string', pattern: '\\.[cm]?[jt]sx?$' },
};

/** Draft 7 ignores what stands beside a reference. */
const definedAs = (name, description) => ({ description, allOf: [{ $ref: `#/definitions/${name}` }] });

/** Ranges are left to `rl train`, since a number may be written as a string. Defaults depend on the environment. */
function overrideSchema({ valibotSchema: { type }, jsonSchema: { default: _, ...converted } }) {
  if (type === 'number') return definedAs('number', converted.description);
  // The only custom values among the options are functions.
  return type === 'custom' ? definedAs('module', converted.description) : converted;
}

function propertiesOf(schemas) {
  const converted = Object.entries(schemas).map(([key, schema]) => {
    const { $schema: _, ...json } = toJsonSchema(schema, { errorMode: 'ignore', overrideSchema });
    // In a pipe, the checks of a number are converted after it has been replaced.
    const withoutRanges = (name, value) => (RANGE_KEYS.includes(name) || value === 'integer' ? undefined : value);
    return [key, JSON.parse(JSON.stringify(json, withoutRanges))];
  });
  return Object.fromEntries(converted);
}
const RANGE_KEYS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];

/** Most options are the same in many algorithms, so each is written once. */
function referenceTo(name, schema) {
  let key = name;
  for (let n = 2; key in definitions && JSON.stringify(definitions[key]) !== JSON.stringify(schema); n++)
    key = name + n;
  definitions[key] = schema;
  return { $ref: `#/definitions/${key}` };
}

const run = {
  $schema: { type: 'string' },
  version: { description: "The format's version. Default 1.", enum: [CONFIG_VERSION, String(CONFIG_VERSION)] },
  ...propertiesOf(RUN_SETTINGS),
};
run.algorithm.anyOf = [
  { enum: ALGORITHMS.flatMap(({ name }) => [name, name.toUpperCase()]) },
  { $ref: '#/definitions/module' },
];
// Only the environment knows its options.
run.evaluation.properties.env.type = ['string', 'object'];
run.evaluation.patternProperties = { '^env\\.': {} };
definitions.runKey = { anyOf: [{ enum: Object.keys(run) }, { pattern: '^(env|evaluation)\\.' }] };

function optionsOf(name) {
  const options = Object.entries(propertiesOf(algorithmNamed(name).factory.schemas));
  return {
    properties: Object.fromEntries(options.map(([key, schema]) => [key, referenceTo(key, schema)])),
    propertyNames: { anyOf: [{ $ref: '#/definitions/runKey' }, { enum: options.map(([key]) => key) }] },
  };
}

const cases = ALGORITHMS.map(({ name }) => ({
  if: { properties: { algorithm: { enum: [name, name.toUpperCase()] } }, required: ['algorithm'] },
  then: optionsOf(name),
}));
// A run that names no algorithm chooses one of these.
cases.push({ if: { not: { required: ['algorithm'] } }, then: { anyOf: ['ppo', 'alphazero'].map(optionsOf) } });

const schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'The settings of rl train',
  type: 'object',
};
const path = new URL('../apps/cli/config.schema.json', import.meta.url);
const text = `${JSON.stringify({ ...schema, properties: run, allOf: cases, definitions }, null, 1)}\n`;
if (!process.argv.includes('--check')) writeFileSync(path, text);
else if (readFileSync(path, 'utf8') !== text) {
  console.error('apps/cli/config.schema.json is out of date. Run: node scripts/config-schema.mjs');
  process.exitCode = 1;
}
