import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { Rng } from '@rl/envs';
import { SOURCE_LIMIT } from '../sandbox/limits.js';
import { LINK_LIMIT, packCode, unpackCode } from './link.js';

test.each(['', "// θ, 蛇 and 🐍\nexport default '</script>';\n", 'x'.repeat(SOURCE_LIMIT)])(
  'code %# comes back from its link, which needs no escaping',
  async (source) => {
    const packed = await packCode(source);
    expect(packed).toMatch(/^[\w-]+$/);
    expect(await unpackCode(packed)).toBe(source);
  },
);

test('code that is too long for a link is refused with the way out', async () => {
  const rng = new Rng(0);
  const noise = Array.from({ length: LINK_LIMIT }, () => rng.integer(1000)).join();
  for (const source of [noise, 'x'.repeat(SOURCE_LIMIT + 1)]) {
    await expect(packCode(source)).rejects.toThrow('too long for a link. Download it');
  }
});

test('a link that is too long, or that unpacks to too much, is refused', async () => {
  const packed = [SOURCE_LIMIT + 1, 10_000_000].map((size) => gzipSync(Buffer.alloc(size)).toString('base64url'));
  expect(packed[1].length).toBeLessThan(LINK_LIMIT);
  for (const link of [...packed, 'A'.repeat(LINK_LIMIT + 1)]) {
    await expect(unpackCode(link)).rejects.toThrow('longer than the playground takes');
  }
});

test('a link that is cut or changed is refused', async () => {
  const packed = await packCode('export default 12345;');
  const changed = packed.slice(0, 20) + (packed[20] === 'A' ? 'B' : 'A') + packed.slice(21);
  for (const link of [packed.slice(0, -4), changed, '%%%']) {
    await expect(unpackCode(link)).rejects.toThrow('cut short or damaged');
  }
});
