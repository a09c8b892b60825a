// For `node --import`: presses Ctrl-C as soon as the checkpoint of step 16 is written.
import fs from 'node:fs';

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (to.endsWith('step-16.checkpoint')) process.emit('SIGINT', 'SIGINT');
};
