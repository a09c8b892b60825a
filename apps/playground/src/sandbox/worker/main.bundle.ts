/** The bundle of main.ts, as text. The build puts it here: see build/sandbox-script.js. */
export const SCRIPT: string = '';
