export const printRow = (cells: readonly unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

/** Begins a Markdown table whose first column holds names, and the others numbers. */
export function printHead(titles: readonly string[]): void {
  printRow(titles);
  printRow(titles.map((_, column) => (column === 0 ? '---' : '--:')));
}
