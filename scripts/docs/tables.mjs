// The manual's reference tables, each made from the definitions that the built packages run on.
import { toJsonSchema } from '@valibot/to-json-schema';
import { commands } from '../../apps/cli/dist/main.js';
import { RUN_SETTINGS } from '../../apps/cli/dist/settings-schema.js';
import { algorithmNamed, ALGORITHMS } from '../../packages/trainers/dist/index.js';

/** Between them, these have nearly every option that many algorithms share. */
const MAIN = ['ppo', 'dqn', 'sac'].map((name) => algorithmNamed(name).factory.listing);

const code = (text) => `\`${text}\``;
const unique = (values) => [...new Set(values)];

/** A value as one writes it in a config file or after `--set`. */
const valueText = (value) => code(JSON.stringify(value).replaceAll('"', '').replace(/[:,]/g, '$& '));

function commonest(values) {
  const count = (value) => values.filter((other) => other === value).length;
  return values.reduce((best, value) => (count(value) > count(best) ? value : best));
}

function algorithms() {
  const rows = ALGORITHMS.map(({ name, description }) => {
    return [code(name), algorithmNamed(name).factory.definition.loop, description];
  });
  return [['Name', 'Loop', 'What it is'], ...rows];
}

const SHARED = unique(MAIN.flatMap(({ help }) => Object.keys(help)));

function sharedOptions() {
  const rows = SHARED.map((key) => [
    code(key),
    commonest(ALGORITHMS.flatMap(({ help }) => help[key] ?? [])),
    ...MAIN.map(({ defaults }) => (key in defaults ? valueText(defaults[key]) : '')),
  ]);
  return [['Option', 'Meaning', ...MAIN.map(({ name }) => code(name))], ...rows];
}

/** One row for each meaning of an option, which names the algorithms that have each of its defaults. */
function otherOptions() {
  const uses = ALGORITHMS.flatMap(({ name, help, defaults }) =>
    Object.keys(help)
      .filter((key) => !SHARED.includes(key))
      .map((key) => ({ name, key, meaning: help[key], value: valueText(defaults[key]) })),
  );
  const alike = (use) => uses.filter(({ key, meaning }) => key === use.key && meaning === use.meaning);
  const rows = unique(uses.map((use) => alike(use)[0])).map((first) => {
    const namesWith = (value) => alike(first).flatMap((use) => (use.value === value ? code(use.name) : []));
    const values = unique(alike(first).map(({ value }) => value));
    const defaults = values.map((value) => `${namesWith(value).join(', ')}: ${value}`);
    return [code(first.key), first.meaning, defaults.join('; ')];
  });
  return [['Option', 'Meaning', 'Algorithms and default'], ...rows];
}

/** The settings that are named, a record as its parts. After `except`, all the others, each as one row. */
function settings(...words) {
  const isRest = words[0] === 'except';
  const named = isRest ? words.slice(1) : words;
  const unknown = named.find((key) => !(key in RUN_SETTINGS));
  if (unknown) throw new Error(`A run has no setting ${unknown}.`);
  const keys = isRest ? Object.keys(RUN_SETTINGS).filter((key) => !named.includes(key)) : named;
  const rows = keys.flatMap((key) => {
    const { description, properties } = toJsonSchema(RUN_SETTINGS[key], { errorMode: 'ignore' });
    if (isRest || !properties) return [[code(key), description]];
    return Object.entries(properties).map(([part, schema]) => [code(`${key}.${part}`), schema.description]);
  });
  return [['Setting', 'Meaning'], ...rows];
}

function commandList() {
  const rows = commands([]).commands.map((command) => [
    code(`rl ${command.name()}`),
    command.description().replace(/^./, (letter) => letter.toUpperCase()),
  ]);
  return [['Command', 'Use it to'], ...rows];
}

/** By the name in a region's comment. Each takes the comment's other words, and gives rows of cells, the head first. */
export const TABLES = {
  algorithms,
  'shared-options': sharedOptions,
  'other-options': otherOptions,
  settings,
  commands: commandList,
};
