// A page that answers reference cases, which come as the text of their files.
import { useRuntime } from '@rl/runtime';
import { answerCase } from '../../reference/run-case.js';

async function answer(name: string, text: string): Promise<string> {
  await useRuntime('wasm');
  return answerCase(name, () => text);
}

/** What the page adds to its global object. */
export type ReferencePage = { readonly answer: typeof answer };

Object.assign(globalThis, { answer });
