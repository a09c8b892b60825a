export const DATA_FOLDER = 'data';
export const MAIN_FILE = 'main_data.hdf5';
export const METADATA_FILE = 'metadata.json';

/** The release whose layout is written. Minari opens only datasets of a version that it knows. */
export const MINARI_VERSION = '0.5.4';

/** Python's `json` writes NaN and the infinities as bare words, which JSON does not have. */
export function parsePythonJson(text: string): unknown {
  let isInString = false;
  const json = text.replace(/\\.|"|Infinity|NaN/g, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString ? token : token === 'Infinity' ? '1e999' : token === 'NaN' ? 'null' : token;
  });
  return JSON.parse(json);
}

/** The inverse of {@link parsePythonJson}, for records, lists, text and numbers. */
export function toPythonJson(value: unknown): string {
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value)) return `[${value.map(toPythonJson).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, entry]) => `${JSON.stringify(key)}:${toPythonJson(entry)}`)
    .join(',')}}`;
}
