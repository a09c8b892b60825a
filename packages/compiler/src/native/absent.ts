import { Unavailable, type Target } from '../target.js';

/** Stands in for `./target.js` where there is no Node, as in a browser. */
export function openNative(): Target {
  throw new Unavailable('it needs Node');
}
