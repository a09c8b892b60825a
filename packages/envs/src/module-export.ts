/** How another thread gets a value that cannot be sent to it. */
export interface ModuleExport {
  /** An absolute URL, such as `import.meta.url`. */
  readonly module: string;
  /** The name of an export: the value itself, or a function from `options` to it or to a promise of it. */
  readonly export: string;
  /** Plain data. */
  readonly options?: object;
}
