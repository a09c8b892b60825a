import { UsageError } from '@rl/tensor';
import { isRecord, messageOf } from '@rl/tensor/internal';

/** A worker threw, exited or hung. All its fellows have been stopped. `cause` is a copy of the original error, if any. */
export class WorkerError extends Error {
  override name = 'WorkerError';
  /** The worker's number, from 0. */
  readonly worker: number;

  /** @internal */
  constructor(worker: number, count: number, what: string, cause?: unknown) {
    super(`Worker ${worker} of ${count} ${what}`, { cause });
    this.worker = worker;
  }
}

/** An error as plain data. Cloning an `Error` loses its name and its fields, and fails on some causes. */
export interface PackedError {
  readonly isUsage: boolean;
  readonly fields: { readonly message: string };
  readonly cause?: PackedError;
}

const MAX_CAUSES = 4;
const isPlain = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.every((entry) => typeof entry === 'string')
    : ['string', 'number'].includes(typeof value);

export function packError(error: unknown, depth = 0): PackedError {
  const { name, stack, cause, ...own } = isRecord(error) ? error : ({} as Record<string, unknown>);
  const plain = Object.entries({ name, stack, ...own }).filter(([, value]) => isPlain(value));
  return {
    isUsage: error instanceof UsageError || name === 'UsageError',
    fields: { ...Object.fromEntries(plain), message: messageOf(error) },
    cause: cause !== undefined && depth < MAX_CAUSES ? packError(cause, depth + 1) : undefined,
  };
}

export function unpackError({ isUsage, fields, cause }: PackedError): Error {
  const error = new (isUsage ? UsageError : Error)(fields.message, cause && { cause: unpackError(cause) });
  return Object.assign(error, fields);
}
