let limit: number | undefined;

/** The most threads that `native` code uses, if it is compiled from now on. Each worker has a limit of its own. */
export function threadLimit(): number | undefined {
  return limit;
}

/** @param threads - Undefined for the default: one for each core, or in a worker 1. */
export function setThreadLimit(threads: number | undefined): void {
  limit = threads;
}
