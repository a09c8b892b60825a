export { MUJOCO_ENVS, mujocoEnv, type MujocoEnvId, type MujocoEnvListing, type MujocoEnvOptions } from './catalog.js';
export { defineMujocoEnv, type DefineMujocoEnvOptions } from './define-mujoco-env.js';
export { compileModel, type MujocoModel, type NamedKind } from './model.js';
export type { DerivedArray, InputArray, Physics } from './physics.js';
