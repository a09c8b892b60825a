import { availableParallelism } from 'node:os';

/** One run for the whole workspace. A package's tests load its own source, and the other packages' builds. */
export default {
  roots: ['<rootDir>/packages', '<rootDir>/apps', '<rootDir>/benchmarks'],
  testMatch: ['**/src/**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  transform: { '\\.ts$': '<rootDir>/scripts/test-transformer.mjs' },
  globalSetup: '<rootDir>/scripts/test-setup.mjs',
  testEnvironment: '<rootDir>/scripts/test-environment.mjs',
  testSequencer: '<rootDir>/scripts/test-sequencer.mjs',
  reporters: ['default', '<rootDir>/scripts/test-summary.mjs'],
  // One more than the cores, since many tests wait for a process, a server or a deadline. Each may take 2 GB.
  maxWorkers: Math.min(availableParallelism() + 1, 6),
  workerIdleMemoryLimit: '1.5GB',
  // On busy cores, a worker that has nothing left open can take longer to end than the default of 500 ms.
  workerGracefulExitTimeout: 5000,
  testTimeout: 120_000,
};
