import * as buffers from '@rl/buffers/worker';
import { serveWorker } from '@rl/collectors/worker';
import * as game from './game.js';

// A script may load something before it serves.
await new Promise((resume) => setTimeout(resume, 20));
serveWorker(game, buffers, { twice: 1 }, { twice: 2 });
