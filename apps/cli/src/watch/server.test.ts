import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { servePage } from './server.js';

let server;
let own;
let calls = 0;
beforeAll(async () => {
  const echo = (given) => (calls++, given);
  server = await servePage(0, () => ({
    html: 'the page',
    contentPolicy: "default-src 'none'",
    calls: new Map([['/echo', echo]]),
  }));
  own = new URL(server.url);
});
afterAll(() => server[Symbol.dispose]());

/** Unlike `fetch`, this sends the path and the headers as they are. */
async function ask(path, headers = {}, body?) {
  const method = body === undefined ? 'GET' : 'POST';
  const [response] = await once(
    request({ host: own.hostname, port: own.port, path, method, headers, agent: false }).end(body),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('serves its page on loopback, under either name, and lets no other page frame or read it', async () => {
  expect(own.hostname).toBe('127.0.0.1');
  const { body, headers } = await ask('/');
  expect(body).toBe('the page');
  expect(headers['content-security-policy']).toBe("default-src 'none'; frame-ancestors 'none'");
  expect(Object.keys(headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
  const host = `localhost:${own.port}`;
  expect(await ask('/echo', { host, origin: `http://${host}` }, '{"a":1}')).toMatchObject({
    status: 200,
    body: '{"a":1}',
  });
});

test('gives an idle connection no time limit', async () => {
  const { headers } = await ask('/', { connection: 'keep-alive' });
  expect([headers.connection, headers['keep-alive']]).toEqual(['keep-alive', undefined]);
});

test('answers no other host or origin', async () => {
  const before = calls;
  for (const host of [`game.example:${own.port}`, `localhost.example:${own.port}`, '127.0.0.1:1', '127.0.0.1']) {
    expect((await ask('/', { host })).status).toBe(403);
    expect((await ask('/echo', { host, origin: `http://${host}` }, '{}')).status).toBe(403);
  }
  for (const origin of ['http://game.example', 'null', 'http://127.0.0.1:1', `https://${own.host}`]) {
    expect((await ask('/', { origin })).status).toBe(403);
    expect((await ask('/echo', { origin }, '{}')).status).toBe(403);
  }
  expect((await ask('/echo', {}, '{}')).status).toBe(403);
  expect(calls).toBe(before);
});

test('has no address for a file', async () => {
  const paths = [
    '/package.json',
    '/../package.json',
    '/%2e%2e/package.json',
    '/..\\package.json',
    '/constructor',
    '/echo',
  ];
  for (const path of paths)
    expect(await ask(path)).toMatchObject({ status: 404, body: 'There is nothing at this address.' });
});

test('refuses a call that is no JSON object, or too long', async () => {
  const statuses = [];
  for (const body of ['{', '[]', `{"a":"${'a'.repeat(66_000)}"}`])
    statuses.push((await ask('/echo', { origin: own.origin }, body)).status);
  expect(statuses).toEqual([400, 400, 413]);
});
