/** The build replaces this by the bundle of main.ts. */
export const SCRIPT: string = '';
