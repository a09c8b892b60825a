import { KEYS, type Path, type Spec } from '@rl/tensor';
import { entryAt, leafSpecs } from '@rl/tensor/internal';
import { COLORS, PICTURE } from '../../drawings/pen.js';
import type { EnvDefinition } from '../../env.js';
import { flatValues, nameOf } from '../named-values.js';
import type { Picture } from '../replay.js';
import { barsPanel, boardPanel, imagePanel, listPanel } from './panels.js';
import { readingOf, type Reading, type Source } from './reading.js';
import { fitted, Sketch, type Area, type Panel } from './sketch.js';

/** Makes pictures of an environment's observations. The scale of a number without bounds grows with what it has seen. */
export interface ObservationPainter {
  /** A pace at which such pictures can be followed. */
  readonly stepsPerSecond: number;
  /** @param observation - As an instance gives it, or as a batch of one row. */
  picture(observation: unknown): Picture;
  /** Where the first board lies, in the picture's units, if there is one. */
  readonly board?: Readonly<Record<'x' | 'y' | 'width' | 'height' | 'rows' | 'columns', number>>;
}

type Specs = Pick<EnvDefinition, 'observation' | 'agents' | 'rules'>;

/** Some arrays that are shown together. */
interface Part {
  readonly title: string;
  readonly reading: Reading;
  readonly sources: readonly Source[];
}

const MOST_PARTS = 6;
const MARGIN = 16;
const TITLE = { size: 19, height: 28 };
/** The width of the numbers that stand beside one board, image or list. */
const SIDEBAR = 190;
/** What the rest of the step's view shows better, or not at all. */
const FLAGS: readonly string[] = [KEYS.actionMask, KEYS.agentPresent];
/** Boards that are read cell by cell cost the most calls, and this many cells keep a picture within its limit. */
const MOST_CELLS = 4000;

/** Each board, image and list by itself, and all plain numbers together. */
function partsOf(spec: Spec, root: Path, agent?: { readonly title: string; readonly index: number }): Part[] {
  const parts = leafSpecs(spec)
    .filter(([path, { size }]) => size > 0 && !FLAGS.includes(path[0]))
    .map(([path, leaf]): Part => {
      const source = {
        name: nameOf(path),
        spec: leaf,
        path: [...root, ...path],
        start: (agent?.index ?? 0) * leaf.size,
      };
      return { title: [agent?.title, source.name].join(' ').trim(), reading: readingOf(leaf), sources: [source] };
    });
  const sources = parts.flatMap((part) => (part.reading.kind === 'numbers' ? part.sources : []));
  const numbers: Part[] =
    sources.length > 0 ? [{ title: agent?.title ?? '', reading: { kind: 'numbers' }, sources }] : [];
  return [...parts.filter(({ reading }) => reading.kind !== 'numbers'), ...numbers];
}

function shownParts({ observation, agents, rules }: Specs): Part[] {
  const hasView = rules && observation.kind === 'composite' && 'view' in observation.entries;
  if (hasView) return partsOf(observation.entries.view, ['view']);
  if (!agents) return partsOf(observation, []);
  // Every group has its first agent shown before any has its second.
  return Array.from({ length: MOST_PARTS }, (_, index) =>
    Object.entries(agents).flatMap(([name, group]) =>
      index < group.count ? partsOf(group.observation, [name], { title: `${name} ${index}`, index }) : [],
    ),
  ).flat();
}

function withinLimits(parts: readonly Part[]): Part[] {
  let cells = 0;
  const fits = ({ reading }: Part): boolean =>
    reading.kind !== 'board' || (cells += reading.grid.rows * reading.grid.columns) <= MOST_CELLS;
  return parts.filter(fits).slice(0, MOST_PARTS);
}

/** Equal areas in one or two rows, unless some numbers only go with one larger part. */
function areaAt(i: number, parts: readonly Part[]): Area {
  const count = parts.length;
  if (count === 2 && parts[0].reading.kind !== 'numbers' && parts[1].reading.kind === 'numbers') {
    const split = PICTURE.width - MARGIN - SIDEBAR;
    const across = i === 0 ? { x: MARGIN, width: split - 2 * MARGIN } : { x: split, width: SIDEBAR };
    return { ...across, y: MARGIN, height: PICTURE.height - 2 * MARGIN };
  }
  const rows = count > 2 ? 2 : 1;
  const columns = Math.ceil(count / rows);
  const width = (PICTURE.width - MARGIN) / columns;
  const height = (PICTURE.height - MARGIN) / rows;
  const corner = { x: MARGIN + (i % columns) * width, y: MARGIN + Math.floor(i / columns) * height };
  return { ...corner, width: width - MARGIN, height: height - MARGIN };
}

/**
 * A drawing for an environment that has none, from its specs: a board as a grid, pixels as an image, a list as points,
 * and numbers as bars. It shows up to six such parts: of a record, its entries, and among many agents, what each sees.
 */
export function observationPainter(env: Specs): ObservationPainter {
  const parts = withinLimits(shownParts(env));
  let board: ObservationPainter['board'];
  const panelIn = ({ reading, sources }: Part, room: Area): Panel<Source> => {
    if (!('grid' in reading)) return reading.kind === 'list' ? listPanel(sources[0], room) : barsPanel(sources, room);
    const { grid } = reading;
    const area = fitted(room, grid.columns, grid.rows);
    if (reading.kind === 'image') return imagePanel(sources[0], grid, area);
    board ??= { ...area, rows: grid.rows, columns: grid.columns };
    return boardPanel(sources[0], grid, area);
  };
  const panels = parts.map((part, i): Panel<Source> => {
    const area = areaAt(i, parts);
    if (!part.title || parts.length === 1) return panelIn(part, area);
    const panel = panelIn(part, { ...area, y: area.y + TITLE.height, height: area.height - TITLE.height });
    const place = { x: area.x + area.width / 2, y: area.y + TITLE.size / 2, width: area.width };
    return (sketch, read) => {
      sketch.text(part.title, place, TITLE.size, 'center');
      panel(sketch, read);
    };
  });
  return {
    stepsPerSecond: env.rules ? 2 : board ? 8 : 15,
    picture(observation) {
      const sketch = new Sketch();
      const known = new Map<Source, ArrayLike<number>>();
      const read = (source: Source): ArrayLike<number> => {
        if (!known.has(source)) {
          const all = flatValues(entryAt(observation, source.path)) as number[];
          known.set(source, env.agents ? all.slice(source.start, source.start + source.spec.size) : all);
        }
        return known.get(source)!;
      };
      sketch.box(COLORS.ground, { x: 0, y: 0, ...PICTURE });
      for (const panel of panels) panel(sketch, read);
      return { ...PICTURE, calls: sketch.calls };
    },
    board,
  };
}
