import ts from 'typescript';

const GAME = '/game.ts';
const MOST_ERRORS = 100;

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  lib: ['lib.es2023.d.ts', 'lib.esnext.disposable.d.ts', 'lib.webworker.d.ts'],
  types: [],
  skipLibCheck: true,
};

/** A stretch of the source, in characters from its start. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A name's declaration, and its doc comment. */
export interface Description {
  readonly signature: string;
  readonly documentation: string;
}

/** What TypeScript knows about a game's source. Every question brings the text that it is about. */
export interface LanguageService {
  errors(source: string): (Span & { readonly message: string })[];
  describe(source: string, at: number): (Span & Description) | undefined;
  complete(source: string, at: number): { readonly name: string; readonly kind: string; readonly rank: string }[];
  describeCompletion(source: string, at: number, name: string): Description | undefined;
}

const text = ({ messageText }: ts.Diagnostic): string => ts.flattenDiagnosticMessageText(messageText, '\n');
const lacksType = (error: ts.Diagnostic): boolean => text(error).includes('implicitly has');
const namesType = (node: ts.Node): boolean => ts.isTypeNode(node) || !!ts.forEachChild(node, namesType);

/** Plain JavaScript lacks types, and those that TypeScript guesses for it often clash. Neither is a mistake. */
function mistakes(errors: readonly ts.Diagnostic[]): readonly ts.Diagnostic[] {
  const file = errors.find(lacksType)?.file;
  if (file === undefined || namesType(file)) return errors;
  return errors.filter((error) => !lacksType(error) && !text(error).includes('is not assignable to'));
}

const description = ({ displayParts, documentation }: ts.QuickInfo | ts.CompletionEntryDetails): Description => ({
  signature: ts.displayPartsToString(displayParts),
  documentation: ts.displayPartsToString(documentation),
});

/** @param declarations - The text of each file that a game may need, by its path. */
export function languageService(declarations: Readonly<Record<string, string>>): LanguageService {
  const files = new Map(Object.entries(declarations));
  // `rl train` also takes the packages without their `@`.
  const paths = { 'rl/*': ['/node_modules/@rl/*/dist/index.d.ts'] };
  let version = 0;
  const service = ts.createLanguageService({
    getCompilationSettings: () => ({ ...OPTIONS, paths }),
    getScriptFileNames: () => [GAME],
    getScriptVersion: (path) => (path === GAME ? String(version) : '0'),
    getScriptSnapshot: (path) => (files.has(path) ? ts.ScriptSnapshot.fromString(files.get(path)!) : undefined),
    getCurrentDirectory: () => '/',
    getDefaultLibFileName: () => '/lib.es2023.d.ts',
    fileExists: (path) => files.has(path),
    readFile: (path) => files.get(path),
  });

  function about(source: string): ts.LanguageService {
    if (source !== files.get(GAME)) version++;
    files.set(GAME, source);
    return service;
  }

  return {
    errors(source) {
      const syntax = about(source).getSyntacticDiagnostics(GAME);
      // Code that does not parse has type errors that only follow from that.
      const errors = syntax.length > 0 ? syntax : mistakes(service.getSemanticDiagnostics(GAME));
      return errors.slice(0, MOST_ERRORS).map((error) => {
        const { start = 0, length = 0 } = error;
        return { from: start, to: start + length, message: text(error) };
      });
    },
    describe(source, at) {
      const info = about(source).getQuickInfoAtPosition(GAME, at);
      return info && { from: info.textSpan.start, to: ts.textSpanEnd(info.textSpan), ...description(info) };
    },
    complete(source, at) {
      const entries = about(source).getCompletionsAtPosition(GAME, at, {})?.entries ?? [];
      return entries.map(({ name, kind, sortText }) => ({ name, kind, rank: sortText }));
    },
    describeCompletion(source, at, name) {
      const details = about(source).getCompletionEntryDetails(GAME, at, name, {}, undefined, {}, undefined);
      return details && description(details);
    },
  };
}
