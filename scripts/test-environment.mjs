import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import './optimize-later.mjs';

// Jest's sandbox answers every look-up of a global through a slow interceptor, which numeric loops feel several times
// over. A constant of the same name in the script scope is found first, and at full speed.
const NAMES =
  `Array ArrayBuffer Atomics Boolean DataView Float32Array Float64Array Int32Array JSON Map Math Number Object
  Promise Set String Symbol Uint32Array Uint8Array WeakMap`.split(/\s+/);

export default class extends TestEnvironment {
  constructor(...given) {
    super(...given);
    runInContext(`const { ${NAMES} } = globalThis;`, this.context);
  }
}
