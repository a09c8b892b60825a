/** A word as this system's shell must be given it. */
export function shellWord(word: string): string {
  if (process.platform === 'win32') return /^[\w=:./\\-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** An `rl` command that can be pasted into this system's shell. */
export const commandLine = (words: readonly string[]): string => ['rl', ...words.map(shellWord)].join(' ');
