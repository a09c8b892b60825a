import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';

function packageOf(directory) {
  return existsSync(join(directory, 'package.json')) ? directory : packageOf(dirname(directory));
}

/**
 * An ESLint rule: a file imports only its own package's files, and packages that its package.json makes a user install.
 * It also sees `import()` and type imports, which `no-restricted-imports` does not.
 */
export default {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const root = packageOf(dirname(context.filename));
    const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    const declared = { ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies };

    function check({ source }) {
      const path = source?.value;
      if (typeof path !== 'string' || isBuiltin(path) || path.startsWith('#')) return;
      if (path.startsWith('.')) {
        const leaves = relative(root, resolve(dirname(context.filename), path)).startsWith('..');
        if (leaves) context.report({ node: source, message: 'Import another package by its name.' });
        return;
      }
      const [name] = /^(@[^/]+\/)?[^/]+/.exec(path);
      if (!(name in declared)) context.report({ node: source, message: `${manifest.name} does not declare ${name}.` });
    }
    return {
      'ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration': check,
    };
  },
};
