import * as v from 'valibot';
import { Connection } from './connection.js';
import { GameError } from './errors.js';
import { POLICY_FILES } from './reports.js';
import type { PolicyFiles, SealedPolicy } from './types.js';

/** An export takes a moment, but a forged policy could keep the exporter busy for ever. */
const MOST_SECONDS = 120;

/**
 * Writes policy.js. The user will run that file outside any sandbox, so it is written in a new one, where no game has
 * had the chance to change the exporter. A game decides only the policy's data, which is checked there.
 */
export async function exportPolicy(policy: SealedPolicy): Promise<PolicyFiles> {
  const connection = new Connection();
  const message = `The policy could not be exported in ${MOST_SECONDS} seconds. Train it again.`;
  const deadline = setTimeout(() => connection.close(new GameError({ message })), 1000 * MOST_SECONDS);
  try {
    return await connection.ask({ kind: 'export', policy }, (answer) => v.parse(POLICY_FILES, answer));
  } finally {
    clearTimeout(deadline);
    connection.close();
  }
}
