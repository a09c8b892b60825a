import { UsageError } from '@rl/tensor';

/** Stands in for `./node/binding.js` where there is no Node, as in a browser. */
export async function selectBinding(name: 'tfjs-node' | 'tfjs-cuda'): Promise<string> {
  throw new UsageError(`The ${name} runtime cannot run here: it needs Node.`);
}
