// Shared with the command line. Not public: any release may change it.
export { oneCallObstacle } from './run/one-call.js';
