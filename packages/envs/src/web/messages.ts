import type { Report } from '../workers/transport.js';

/** What a Web Worker posts: a report, or one of the two events that a browser does not tell its parent about. */
export type Posted = Report | readonly [event: 'listening' | 'exit'];
