// Writes the API reference of the public entry points to docs/api, from the declarations that the build wrote.
import { join } from 'node:path';
import { Application, Converter, ReflectionKind } from 'typedoc';
import { ROOT } from '../packages/workspace.mjs';
import { publicEntryPoints } from './interface.mjs';

const entryPoints = publicEntryPoints();
const app = await Application.bootstrap({
  name: 'rl',
  entryPoints: entryPoints.map(({ file }) => file),
  tsconfig: join(ROOT, 'scripts/api/tsconfig.json'),
  out: join(ROOT, 'docs/api'),
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  // `pnpm typecheck` checks the types.
  skipErrorChecking: true,
  // The reports in api/ list the types that are used but not exported.
  validation: { invalidLink: true, notExported: false },
  logLevel: 'Warn',
});

// A module is named as it is imported, and not by its file.
app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (!reflection.kindOf(ReflectionKind.Module)) return;
  const { fileName } = context.getSymbolFromReflection(reflection).declarations[0];
  reflection.name = entryPoints.find(({ file }) => file === join(fileName)).name;
});

const project = await app.convert();
if (project) {
  app.validate(project);
  await app.generateOutputs(project);
}
if (app.logger.hasErrors() || app.logger.hasWarnings()) process.exitCode = 1;
else console.log(`The reference of ${entryPoints.length} entry points is in docs/api/index.html.`);
