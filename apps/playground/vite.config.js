export default {
  // Relative addresses, so that the page works in any folder of a site.
  base: './',
  worker: { format: 'es' },
};
