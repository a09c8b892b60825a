import { isNdArray, UsageError, type Path } from '@rl/tensor';
import { describeArray, formatPath } from '@rl/tensor/internal';

/** Marks the class for other copies of this package, where `instanceof` fails. */
const NAME = 'ValueProblem';

/** A value that breaks the environment contract. A batch adds the environment's number and the step. */
export class ValueProblem extends UsageError {
  override name = NAME;

  /**
   * @param key - Where the value is; empty if `text` is a whole sentence.
   * @param text - What follows the key, such as `is NaN` or `[2] is NaN`.
   */
  constructor(
    readonly key: Path,
    text: string,
  ) {
    super(key.length === 0 ? `${text}.` : `${formatPath(key)}${text.startsWith('[') ? '' : ' '}${text}.`);
  }
}

/** Whether an error is a {@link ValueProblem} of any copy of this package. */
export function isValueProblem(error: unknown): error is ValueProblem {
  return (error as Error | undefined)?.name === NAME;
}

/** A few words on any value, for a message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the text ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `the bigint ${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (isNdArray(value)) return describeArray(value);
  if ('then' in value) return 'a promise';
  return 'length' in value ? `a list of ${value.length}` : 'a record';
}
