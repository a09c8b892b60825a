// TypeScript reads a game here, and never runs it.
import declarations from '#declarations';
import { languageService, type LanguageService } from './language-service.js';

const service = languageService(declarations);

/** A call of one method. Its answer goes to the port that comes with it. */
export interface Question {
  readonly method: keyof LanguageService;
  readonly values: readonly unknown[];
}

addEventListener('message', ({ data: { method, values }, ports: [port] }: MessageEvent<Question>) => {
  let answer: unknown;
  try {
    answer = Reflect.apply(service[method], service, values);
  } finally {
    port.postMessage(answer);
  }
});
