import { totalmem } from 'node:os';

let limit: number | undefined;

/** The bytes of memory that this process may use: the machine's, or its container's if that is less. */
export function memoryLimit(): number {
  return (limit ??= Math.min(totalmem(), process.constrainedMemory() || Infinity));
}
