import { el } from '@rl/viewer';

/** A list under its label. Its `selectedIndex` says which entry is chosen. */
export function selectField(
  label: string,
  entries: readonly string[],
  chosen = 0,
): { element: HTMLElement; select: HTMLSelectElement } {
  const select = el('select', { 'aria-label': label }, ...entries.map((entry) => el('option', {}, entry)));
  select.selectedIndex = chosen;
  return { element: el('label', { class: 'field' }, label, select), select };
}

/** Unlike `disabled`, this leaves the focus on a button. */
export const markUnavailable = (button: HTMLElement, isUnavailable: boolean): void =>
  button.setAttribute('aria-disabled', String(isUnavailable));
