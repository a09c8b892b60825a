import { beforeEach, expect, test } from '@jest/globals';
import { Drafts } from './drafts.js';

const QUOTA = 200;

/** As in a browser, its keys are its own properties. It tells no other tab of a write. */
class SmallStorage {
  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, text) {
    if (Object.values({ ...this, [key]: text }).join('').length > QUOTA) throw new Error('The storage is full.');
    this[key] = text;
  }

  removeItem(key) {
    delete this[key];
  }
}

beforeEach(() => void Object.assign(globalThis, { localStorage: new SmallStorage(), addEventListener() {} }));

const openTab = (onWrite = () => {}) => new Drafts({ onChange() {}, onWrite });
const sourcesIn = (drafts) => drafts.all().map(({ source }) => source);

test('a new draft does not replace one that its tab has not heard of', () => {
  const tabs = [openTab(), openTab()];
  tabs[0].add({ source: 'first' });
  tabs[1].add({ source: 'second' });
  expect(sourcesIn(openTab())).toEqual(['first', 'second']);
});

test.each(['{"number":', 'null', '{}'])('the damaged draft %s hides no other, and is not overwritten', (text) => {
  openTab().add({ source: 'lost' });
  openTab().add({ source: 'kept' });
  const [key] = Object.keys(localStorage);
  localStorage.setItem(key, text);
  openTab().add({ source: 'new' });
  expect([sourcesIn(openTab()), localStorage.getItem(key)]).toEqual([['kept', 'new'], text]);
});

test('a draft that was refused counts as not stored until it is stored or deleted', () => {
  const heard = [];
  const drafts = openTab(() => heard.push(drafts.areStored));
  const long = drafts.add({ source: 'a'.repeat(QUOTA) });
  drafts.add({ source: 'short' });
  drafts.put({ ...long, source: 'shortened' });
  drafts.put(long);
  drafts.delete(long);
  expect(heard).toEqual([false, false, true, false, true]);
});
