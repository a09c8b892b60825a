export { ServerError } from './connection.js';
