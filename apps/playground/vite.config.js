import { editorPlugins } from './build/plugins.js';
import { sandboxScript } from './build/sandbox-script.js';

export default {
  // Relative addresses, so that the page works in any folder of a site.
  base: './',
  plugins: [sandboxScript(), ...editorPlugins()],
  // Otherwise the development server finds the worker's dependencies on the first run, and reloads the page.
  optimizeDeps: { entries: ['index.html', 'src/editor/language-worker.ts'] },
  // TypeScript and TensorFlow.js are large, and load only once they are needed.
  build: { chunkSizeWarningLimit: 2500, rolldownOptions: { checks: { pluginTimings: false } } },
  worker: { format: 'es', plugins: () => editorPlugins() },
};
