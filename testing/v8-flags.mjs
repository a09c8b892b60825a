/** Later releases wait longer before they optimise, and lack some of these flags. */
const IS_NODE_20 = process.versions.node.startsWith('20.');

/**
 * Node 20 optimises every function that is briefly warm, which takes up to a third of the processor time of a short
 * process and is thrown away when that ends. A higher threshold leaves only the hot loops to it. It may be set at any time.
 */
export const OPTIMIZER_FLAGS = IS_NODE_20 ? ['--interrupt-budget=1000000'] : [];

/** The heap starts at the size that it would soon grow to, and is collected without helpers, since no core is idle. */
const HEAP_FLAGS = ['--min-semi-space-size=16', '--initial-old-space-size=256', '--single-threaded-gc'];

/** For the command line of a process that a test or a check starts. */
export const V8_FLAGS = IS_NODE_20 ? [...OPTIMIZER_FLAGS, ...HEAP_FLAGS] : [];
