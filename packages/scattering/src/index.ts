export { scattering, type ScatteringOptions } from './scattering.js';
