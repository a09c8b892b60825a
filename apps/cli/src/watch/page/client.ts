import type { Calls } from '../protocol.js';

/** The server did not answer at all. */
export class Unreachable extends Error {}

/** Makes a call of the server. It rejects with the server's own sentence if that refuses. */
export async function call<Path extends keyof Calls>(
  path: Path,
  request: Parameters<Calls[Path]>[0],
): Promise<ReturnType<Calls[Path]>> {
  const response = await fetch(path, { method: 'POST', body: JSON.stringify(request) }).catch((cause: unknown) => {
    throw new Unreachable('The server has stopped.', { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const reason = (error: unknown): string => (error as Error).message;
