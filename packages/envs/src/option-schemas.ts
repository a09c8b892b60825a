import { option, schema, type Rng, type Schema, type Spec } from '@rl/tensor';
import { isRecord, isSpec } from '@rl/tensor/internal';
import type { ModuleExport } from './module-export.js';

/* The schemas of options that several functions take. */

export const RNG = schema.custom<Rng>(
  (value) => typeof (value as Rng | undefined)?.bits === 'function',
  'a generator, such as new Rng(0)',
);

export const SPEC = schema.custom<Spec>(
  isSpec,
  'a spec, such as categorical(2) or bounded({ shape: [3], low: -1, high: 1 })',
);

export const SIGNAL = schema.optional(
  schema.custom<AbortSignal>(
    (value) => typeof (value as AbortSignal | null)?.addEventListener === 'function',
    'an AbortSignal',
  ),
);

export const MAX_STEPS = schema.optional(schema.count);

export const TIMEOUT_RANGE = { above: 0, max: 1e6 };
export const DEFAULT_TIMEOUT_SECONDS = 60;
export const WORKER_TIMEOUT = option(schema.number(TIMEOUT_RANGE), DEFAULT_TIMEOUT_SECONDS);

/** Whether a value names an export of a module by its absolute URL. */
export function isModuleExport(value: unknown): value is ModuleExport {
  if (!isRecord(value) || typeof value.module !== 'string') return false;
  return /^[a-z][a-z\d+.-]+:/i.test(value.module) && typeof value.export === 'string';
}

export const MODULE_EXPORT_FORM = '{ module, export }, where module is an absolute URL such as import.meta.url';
export const SOURCE = schema.optional(schema.custom<ModuleExport>(isModuleExport, MODULE_EXPORT_FORM));

/** A number of a schema, or an infinity that turns a limit off. */
export function orInfinite(finite: Schema<number>, infinity: number = Infinity): Schema<number> {
  return schema.either(
    finite,
    schema.custom((value) => value === infinity, String(infinity)),
  );
}

/** An option that a function of its own checks, because its messages need more than the value. It may be left out. */
export function checkedLater<T>(): Schema<T> {
  return schema.optional(schema.custom(() => true, 'anything')) as Schema<T>;
}
