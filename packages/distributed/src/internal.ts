// Shared between the @rl packages. Not public: any release may change it.
export { connect } from './connection.js';
export { serverAt, type Server } from './server.js';
