/* The modules that build/plugins.js makes. */

declare module '#game-sources' {
  const sources: import('./games/starters.js').GameSources;
  export default sources;
}

declare module '#declarations' {
  /** The text of each declaration file, by its path. */
  const files: Readonly<Record<string, string>>;
  export default files;
}
