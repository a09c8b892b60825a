/* global self */
import * as jobs from './jobs.js';

self.onmessage = ({ data: [name, options] }) =>
  jobs[name](options).then((value) => self.postMessage(value), self.reportError.bind(self));
