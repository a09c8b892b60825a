/** The id of the element in which a page carries its data. */
export const DATA_ID = 'page-data';

/** The JSON that was written into this page. */
export function pageData(): unknown {
  return JSON.parse(document.getElementById(DATA_ID)?.textContent ?? 'null');
}
