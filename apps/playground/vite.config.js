export default {
  // Relative addresses, so that the page works in any folder of a site.
  base: './',
  // Otherwise the development server finds the worker's dependencies on the first run, and reloads the page.
  optimizeDeps: { entries: ['index.html', 'src/trainer.ts'] },
  worker: { format: 'es' },
};
