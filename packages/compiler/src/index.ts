export { GuardError } from './graph/guard-error.js';
export type { KernelTime } from './kernel-clock.js';
export { profile, type Profile } from './profile.js';
export { checkProgram, loadProgram, type LoadedProgram, type Program } from './program.js';
export type { CompiledRuntimeName } from './target.js';
