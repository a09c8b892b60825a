// Importing this sets the flags. NODE_OPTIONS, which reaches the processes that a tool starts, can load it with --require.
import { setFlagsFromString } from 'node:v8';
import { OPTIMIZER_FLAGS } from '../testing/v8-flags.mjs';

for (const flag of OPTIMIZER_FLAGS) setFlagsFromString(flag);
