export { GuardError } from './executable.js';
export { checkProgram, loadProgram, type LoadedProgram, type Program } from './program.js';
export type { CompiledRuntimeName } from './target.js';
