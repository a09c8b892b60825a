const LONGEST_NOTE = 1000;

/** Text from another machine, made safe for a terminal: one line, of bounded length. */
export function printable(text: string): string {
  return text.slice(0, LONGEST_NOTE).replace(/\p{C}+/gu, ' ');
}
