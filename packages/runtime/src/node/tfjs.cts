/* eslint-disable @typescript-eslint/no-require-imports */
// Stands in for `../tfjs.js` in Node, which reads a CommonJS package twice more to `import` it: a tenth of a second for these.
import backend = require('@tensorflow/tfjs-backend-cpu');
require('@tensorflow/tfjs-layers');

export = backend.MathBackendCPU;
