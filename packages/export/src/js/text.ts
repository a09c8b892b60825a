/* Source text. A user's text enters a generated file only through `quote`. */

/** A string literal in plain ASCII that can end neither a comment nor a page's script element. */
export function quote(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[^ -~]|[<>*]/g, escape);
}

/** Whether a key can be written without quotes, and means nothing special there. */
const isPlain = (key: string): boolean => /^[A-Za-z][A-Za-z0-9]*$/.test(key);

/** A key in an object literal or a type. In brackets, `__proto__` is a key like any other. */
export function propertyKey(key: string): string {
  return isPlain(key) ? key : `[${quote(key)}]`;
}

/** What reads a key of a value that may be missing. */
export function optionalAccess(key: string): string {
  return `?.${propertyKey(key)}`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => (line === '' ? line : `  ${line}`));
}

export function base64(bytes: Uint8Array): string {
  const pieces: string[] = [];
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192) pieces.push(String.fromCharCode(...bytes.subarray(at, at + 8192)));
  return btoa(pieces.join(''));
}
