const FRAME = /^(?:\s+at (?:.*? \()?|[^\s@]*@)(.+?)(?:\?[^:]*)?:(\d+):\d+\)?$/;
const LIBRARY =
  /^(node|data):|[\\/]node_modules[\\/]|[\\/](tensor|runtime|nn|objectives|trainers|envs|tensor-envs|collectors|mujoco|gymnasium|compiler|export|search|cli)[\\/]dist[\\/]/;
/** The tracer's own frames, when it runs from its sources. */
const TRACER_SOURCE = /[\\/]packages[\\/]runtime[\\/]src[\\/](?!.*\.test\.)/;

/** `file:line` of the innermost frame that is the user's own, since a command line prints no stack. */
export function throwSite(error: unknown): string | undefined {
  for (const line of String((error as Error | undefined)?.stack).split('\n')) {
    const [, file, lineNumber] = FRAME.exec(line) ?? [];
    if (file !== undefined && !LIBRARY.test(file) && !TRACER_SOURCE.test(file))
      return `${file.replace(/^file:\/\//, '')}:${lineNumber}`;
  }
  return undefined;
}
