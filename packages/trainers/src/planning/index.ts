export { dynamicsModel, type DynamicsModel, type DynamicsModelOptions } from './dynamics-model.js';
export { envPlanner, type EnvPlanner, type EnvPlannerOptions } from './env-planner.js';
export { cem, mppi, type CemOptions, type MppiOptions, type PlanningMethod } from './methods.js';
export { modelPlanner, type ModelPlannerOptions, type ModelStep, type PlanningModel } from './model-planner.js';
export type { PlanningOptions } from './plans.js';
