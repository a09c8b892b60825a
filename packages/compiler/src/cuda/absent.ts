import { Unavailable, type CudaPart, type Device } from '../target.js';

/* Stands in for `./device.js` where there is no Node, as in a browser. */

export function openCuda(): Device {
  throw new Unavailable('it needs Node');
}

export function examineCuda(): CudaPart[] {
  return [];
}
