import { isNdArray, TensorDict } from '@rl/tensor';

/** A copy of a value as JSON can hold it. An array becomes its dtype, its shape and a list. */
export function plain(value, digits) {
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return '-0';
    if (!Number.isFinite(value)) return String(value);
    return digits === undefined || Number.isInteger(value) ? value : Number(value.toPrecision(digits)) + 0;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof TensorDict) return plain(value.fields, digits);
  if (isNdArray(value)) return { [`${value.dtype} [${value.shape}]`]: plain(value.data, digits) };
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, (entry) => plain(entry, digits));
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return Object.fromEntries(entries.map(([key, entry]) => [key, plain(entry, digits)]));
}

/** Each place where a plain value is not the known one. A record may have gained entries. */
export function differences(found, known, tolerance, path) {
  if (typeof known === 'object' && known !== null && typeof found === 'object' && found !== null) {
    if (Array.isArray(known) && found.length !== known.length)
      return [`${path} has ${found.length} entries, not ${known.length}`];
    return Object.keys(known).flatMap((key) => differences(found[key], known[key], tolerance, `${path}.${key}`));
  }
  const areNumbers = typeof known === 'number' && typeof found === 'number';
  const fits = areNumbers ? Math.abs(found - known) <= tolerance * Math.max(1, Math.abs(known)) : found === known;
  return fits ? [] : [`${path} is ${JSON.stringify(found)}, not ${JSON.stringify(known)}`];
}

export const weightsOf = ({ program }) => Object.fromEntries(program.weights.map(({ name, value }) => [name, value]));

/** What a finished run has learned, without its times and its hash, which depend on the machine. */
export function outcomeOf({ policy, summary: { steps, updates, returnMean, episodes }, curve }) {
  return { steps, updates, returnMean, episodes, curve, weights: weightsOf(policy) };
}

/** What `call` gives for each number below `count`. */
export const times = (count, call) => Array.from({ length: count }, (_, i) => call(i));
