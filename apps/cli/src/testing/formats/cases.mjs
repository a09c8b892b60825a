/*
 * What the fixtures of testing/formats are made of. A case has two functions of a folder:
 *
 * - `record` writes the files, and returns what the objects that wrote them held or went on to do.
 * - `open` gets the same values from the files alone.
 *
 * Both return `{ held, continued }`. The first must come back exactly, and the second within rounding.
 * A case must go on opening its earlier fixtures, so add a new one and leave the old one as it is.
 */
import { BUFFER_CASES } from './buffers.mjs';
import { COMMAND_CASES } from './commands.mjs';
import { DATA_CASES } from './data.mjs';
import { PART_CASES } from './parts.mjs';
import { RUN_CASES } from './runs.mjs';

export const CASES = { ...DATA_CASES, ...PART_CASES, ...BUFFER_CASES, ...RUN_CASES, ...COMMAND_CASES };
