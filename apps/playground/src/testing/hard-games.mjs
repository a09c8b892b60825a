// Games that go wrong or try to get out of the sandbox, for the tests in Chromium and in Firefox.
import { createServer } from 'node:http';

/** A game of one step. `before` is its line 2, `inStep` its line 9, and `inDraw` is in line 12. */
export const game = ({
  before = '',
  inStep = '',
  inDraw = '',
}) => `import { bounded, categorical, defineEnv } from '@rl/envs';
${before}
export default defineEnv({
  observation: bounded({ shape: [1], low: 0, high: 1 }),
  action: categorical(2),
  reset: (rng) => ({ coin: rng.uniform() }),
  observe: ({ coin }) => [coin],
  step(state, side: number, rng) {
    ${inStep}
    return { reward: side, terminated: true };
  },
  drawing: { width: 9, height: 9, draw(state, context) { ${inDraw} } },
});
`;

/** Tries every way out, and throws the names of those that were open. */
export const escapes = (url) => `
const url = '${url}';
const opens = (thing) =>
  new Promise((resolve, reject) => Object.assign(thing, { onopen: resolve, onsuccess: resolve, onerror: reject }));
const WAYS = {
  arithmetic: () => 1 + 1,
  page: () => parent.document,
  cookies: () => cookieStore.getAll(),
  localStorage: () => localStorage.length,
  indexedDB: () => opens(indexedDB.open('stolen')),
  caches: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
  fetch: () => fetch(url, { mode: 'no-cors' }),
  request: () => { const request = new XMLHttpRequest(); request.open('GET', url, false); request.send(); },
  import: () => import(url),
  importScripts: () => importScripts(url),
  socket: () => opens(new WebSocket(url.replace('http', 'ws'))),
  events: () => opens(new EventSource(url)),
  font: () => new FontFace('stolen', 'url(' + url + ')').load(),
  worker: () => opens(new Worker(url)),
  nestedFetch: () => new Promise((resolve, reject) => {
    const script = 'fetch("' + url + '").then(() => postMessage(true), () => postMessage(false))';
    new Worker(URL.createObjectURL(new Blob([script]))).onmessage = ({ data }) => (data ? resolve(data) : reject(data));
  }),
};
new BroadcastChannel('page').postMessage('from the game');
const open = [];
for (const [name, way] of Object.entries(WAYS)) await (async () => way())().then(() => open.push(name), () => {});
throw new Error('Origin ' + origin + ', open: ' + open.join());
`;

/** The status after a check of `escapes`, if only its harmless way worked. */
export const ALL_SHUT = /Origin null, open: arithmetic$/;

/** A server on loopback that would answer a game, and counts the connections to it. */
export async function startWitness() {
  let connections = 0;
  const headers = { 'access-control-allow-origin': '*', 'content-type': 'text/javascript' };
  const server = createServer((_, response) => response.writeHead(200, headers).end());
  server.on('connection', () => connections++);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    connections: () => connections,
    close: () => server.close().closeAllConnections(),
  };
}

/** Runs in the page, whose `heard` then holds what a game has broadcast to it. */
export function listenForBroadcasts() {
  globalThis.channel = new BroadcastChannel('page');
  globalThis.channel.onmessage = ({ data }) => (globalThis.heard = data);
}

/** Games with a mistake, each with the status after its check. */
export const MISTAKES = [
  [game({ inStep: 'const cells = [1, 2;' }), /Line 9: Syntax error/],
  [game({ before: 'document.title = "Snake";' }), /Line 2: document is not defined. A game runs without a page/],
  // The library throws this one, on behalf of that line.
  [game({ inStep: 'rng.integer(-1);' }), /Line 9: .* at game\.ts:9/],
  [game({ inStep: 'side = Math.random();' }), /Line 9: Two runs with the same seed and actions differ/],
];
