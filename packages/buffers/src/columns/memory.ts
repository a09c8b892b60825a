/** The bytes of memory that this process may use. A browser does not say, so there only an allocation can fail. */
export function memoryLimit(): number {
  return Infinity;
}
