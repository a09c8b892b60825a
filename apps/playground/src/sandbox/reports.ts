/* What comes out of the sandbox. A game can forge any of it, so the page keeps only the copy that a schema makes. */
import * as v from 'valibot';

const MOST = { characters: 2000, entries: 100, columns: 200, policyBytes: 64 * 2 ** 20 };

const cut = (text: string): string => (text.length > MOST.characters ? `${text.slice(0, MOST.characters)}…` : text);

const text = v.pipe(v.string(), v.transform(cut));
const number = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** The first entries of a list. It is cut before it is read, since a sparse one can be very long at no cost. */
const list = <Entry extends v.GenericSchema>(entry: Entry) =>
  v.pipe(
    v.custom<unknown[]>(Array.isArray),
    v.transform((entries) => entries.slice(0, MOST.entries)),
    v.array(entry),
  );

const policy = v.pipe(
  v.instance(Uint8Array),
  v.check((bytes) => bytes.length <= MOST.policyBytes),
  // A view can hold on to a larger buffer, or to one that the game goes on changing.
  v.transform((bytes) => new Uint8Array(bytes)),
);

const problem = v.object({ message: text, line: v.optional(count) });

const row = v.pipe(
  v.record(v.pipe(v.string(), v.maxLength(MOST.characters)), number),
  v.maxEntries(MOST.columns),
  v.check(({ steps }) => v.is(count, steps)),
  v.transform((columns) => ({ ...columns, steps: columns.steps })),
);

const RUN_EVENT = v.variant('kind', [
  v.object({ kind: v.literal('plan'), plan: v.object({ algorithm: text, workers: count, reasons: list(text) }) }),
  v.object({
    kind: v.literal('progress'),
    progress: v.object({
      steps: count,
      totalSteps: number,
      episodes: count,
      seconds: number,
      recentReturn: v.optional(number),
    }),
  }),
  v.object({ kind: v.literal('row'), row }),
  v.object({ kind: v.literal('policy'), policy, steps: count }),
]);

/** What a run says while it lasts. */
export type RunEvent = v.InferOutput<typeof RUN_EVENT>;

export const REPORT = v.variant('kind', [
  v.object({ kind: v.literal('answer'), id: count, answer: v.unknown() }),
  v.object({ kind: v.literal('failure'), id: count, problem }),
  // An error that belongs to no request, such as one in a timer of the game.
  v.object({ kind: v.literal('crash'), problem }),
  v.object({ kind: v.literal('event'), event: RUN_EVENT }),
]);

/** From the worker to the page. */
export type Report = v.InferOutput<typeof REPORT>;

export const CHECK = v.object({
  facts: v.optional(
    v.object({
      id: v.optional(text),
      observation: text,
      action: text,
      maxSteps: v.optional(count),
      players: v.optional(count),
      groups: v.optional(list(text)),
    }),
  ),
  errors: list(problem),
  warnings: list(problem),
  randomPlay: v.optional(v.object({ episodes: count, returnMean: number })),
});

export const RUN_RESULT = v.object({
  policy,
  returnMean: number,
  returnStd: number,
  episodes: count,
  randomReturnMean: v.optional(number),
  games: v.optional(v.object({ wins: count, draws: count, losses: count })),
  steps: count,
  trainSeconds: number,
  weightsSha256: v.pipe(v.string(), v.regex(/^[\da-f]{64}$/)),
  advice: list(v.object({ kind: text, message: text })),
});

export const POLICY_FILES = v.object({ module: v.string(), declarations: v.string() });
