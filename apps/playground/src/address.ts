/* The page's address: `?task=ID` or `?draft=N`, then the settings, and in a shared link `#code=…`. */
import { packCode, unpackCode } from './games/link.js';
import type { Starter } from './games/starters.js';
import type { Workbench } from './games/workbench.js';
import type { Settings } from './settings.js';

const CODE = '#code=';
/** The task of an address that names an algorithm or a seed, but no game. */
const DEFAULT_TASK = 'CartPole-v1';
const LONGEST_QUOTE = 60;

const quoted = (text: string): string => `“${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;

/** Opens the game and the settings that the address names. It returns a sentence for each part that it cannot use. */
export async function openAddress(
  starters: readonly Starter[],
  bench: Workbench,
  settings: Settings,
): Promise<string[]> {
  const { search, hash } = location;
  const query = new URLSearchParams(search);
  const namesOnlySettings = !query.has('draft') && !addressHasCode() && (query.has('algorithm') || query.has('seed'));
  const task = query.get('task') ?? (namesOnlySettings ? DEFAULT_TASK : undefined);
  const starter = starters.find(({ id }) => id === task) ?? starters[0];
  const draft = bench.drafts.get(query.has('draft') ? Number(query.get('draft')) : bench.drafts.lastOpen);
  const problems: string[] = [];
  const source = hash.startsWith(CODE)
    ? await unpackCode(hash.slice(CODE.length)).catch(({ message }: Error) => void problems.push(message))
    : undefined;

  if (source !== undefined) bench.openCode({ source, isFromLink: true });
  else bench.open(task === undefined ? (draft ?? starter) : starter);
  if (task !== undefined && task !== starter.id) {
    problems.push(`There is no task ${quoted(task)} here, so this is ${bench.title}.`);
  }
  if (query.has('draft') && draft === undefined) {
    problems.push('That draft is not in this browser. To take a game to another one, use Copy link.');
  }
  if (!settings.fill(query)) {
    const name = quoted(query.get('algorithm')!);
    problems.push(`${bench.title} has no algorithm ${name} here, so this is ${settings.method.title}.`);
  }
  writeAddress(bench, settings);
  return problems;
}

/** Whether the address holds a game's code, which {@link openAddress} has not yet taken out of it. */
export const addressHasCode = (): boolean => location.hash.startsWith(CODE);

/** Makes a reload show the same game and settings. A link's code is left out, or a reload would open it over later edits. */
export function writeAddress({ draft, starter }: Workbench, settings: Settings): void {
  const game: Record<string, string> = draft ? { draft: String(draft.number) } : { task: starter.id };
  const search = `?${new URLSearchParams({ ...game, ...settings.query() })}`;
  // Browsers limit how often a page may do this, and it is asked for at every key.
  if (search !== location.search + location.hash) history.replaceState(null, '', search);
}

/** The address that shows the same game and settings in any browser. */
export async function linkTo({ draft, starter }: Workbench, settings: Settings): Promise<string> {
  const query = new URLSearchParams({ ...(!draft && { task: starter.id }), ...settings.query() });
  return new URL(`?${query}${draft ? CODE + (await packCode(draft.source)) : ''}`, location.href).href;
}
