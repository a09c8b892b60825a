/** What an element may hold. A string is always text, never markup. */
export type Child = Node | string | false | undefined;

/** Attributes by their names in HTML. `true` gives one with no value, and `false` or `undefined` leaves it out. */
export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

/** Makes an element: `el('p', { class: 'note' }, name)`. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}

/** Leaves equal text alone, so that a selection in it lasts and a screen reader does not repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Whether the user has asked the system for less motion. */
export const prefersReducedMotion = (): boolean => matchMedia('(prefers-reduced-motion: reduce)').matches;
