/** Marks a template as CSS, for formatters and editors. CSS in a module needs no bundler to reach a page. */
export const css = (parts: TemplateStringsArray, ...values: readonly string[]): string => String.raw(parts, ...values);
