const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** The shift brings the high bits down, which are all that tell small whole numbers apart. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** A 32-bit hash of the numbers and booleans in lists, typed arrays and records, in their order. */
export function fingerprint(value: unknown, hash = 1): number {
  if (typeof value !== 'object' || value === null) {
    double[0] = Number(value);
    return mix(mix(hash, halves[0]), halves[1]);
  }
  const entries = (Array.isArray(value) || ArrayBuffer.isView(value) ? value : Object.values(value)) as unknown[];
  for (let i = 0; i < entries.length; i++) hash = fingerprint(entries[i], hash);
  return hash;
}

/** The lists, records and memory that an observation consists of. */
export function objectsIn(observation: unknown): object[] {
  const found = new Set<object>();
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || value === null || found.has(value)) return;
    if (ArrayBuffer.isView(value)) return void found.add(value.buffer);
    found.add(value);
    Object.values(value).forEach(visit);
  };
  visit(observation);
  return [...found];
}
