import { advice } from '../formats/advice.ts';
import type { Evidence } from '../formats/finding.ts';
import { clip } from '../formats/words.ts';
import { describeFailure, labelOf, replyEvidence, type Reply } from './frame.ts';
import type { Session } from './session.ts';
import { StartFailure } from './start-failure.ts';

const LAST_WORDS_LENGTH = 300;

/** Names the step that failed, with the server's last words. */
export function explainFailedHandshake(reply: Reply, session: Session): StartFailure {
  const method = labelOf(reply.sent.message);
  const words = session.lastWords();
  const evidence = [...replyEvidence(reply), ...words];
  if (reply.kind === 'result') {
    return new StartFailure(
      'handshake',
      `The server's answer to ${method} does not offer the revision that was asked for.`,
      evidence,
    );
  }
  if (reply.kind === 'error') {
    const message = `The handshake failed: asked for ${method}, the server ${describeFailure(reply)}.`;
    return new StartFailure(reply.status === 401 ? 'sign-in' : 'handshake', message, evidence);
  }
  switch (reply.cause) {
    case 'unreachable':
      return new StartFailure('start', `The server ${reply.message}.`, words);
    case 'unauthorized':
      return new StartFailure('sign-in', `The server ${reply.message}.`, words);
    case 'closed':
      return new StartFailure(
        'start',
        `The server ${reply.message} before the handshake.${quoteLastWords(words)}`,
        words,
      );
    case 'timeout':
      return explainSilence(
        `The handshake timed out at ${method}: the server ${reply.message}.`,
        evidence,
        session,
      );
    default:
      return new StartFailure('handshake', `The handshake failed: the server ${reply.message}.`, evidence);
  }
}

function explainSilence(message: string, evidence: Evidence[], session: Session): StartFailure {
  const unfinished = session.channel.unfinished?.();
  if (unfinished) {
    const shown: Evidence = { kind: 'stdout', text: clip(unfinished, LAST_WORDS_LENGTH) };
    const remedy = 'End each message with a line break, and send no headers before it.';
    return new StartFailure(
      'handshake',
      `${message} Its last output has no line break after it.`,
      [...evidence, shown],
      remedy,
    );
  }
  const remedy = evidence.some(({ kind }) => kind === 'stdout')
    ? 'Write each message to stdout as one line of JSON, and nothing else. If the server listens on a port, check it by its URL.'
    : `See that the server reads stdin and flushes stdout; if it listens on a port, check it by its URL. If it is only slow to start, raise ${advice({ terminal: '--start-timeout', editor: 'the setting mcpAssay.startTimeout' })}.`;
  return new StartFailure('handshake', message, evidence, remedy);
}

/** The line that most likely says why, as a sentence to append: messages are also read without evidence. */
export function quoteLastWords(words: readonly Evidence[]): string {
  const telling = words.findLast(({ text }) =>
    /\w*(error|exception)\b[^:]{0,40}:|^(fatal|panic)\b|\bmissing\b|\brequired\b|not set\b/i.test(text),
  );
  const line = telling ?? words.findLast(({ text }) => !/^\s|^[}\]]|^Node\.js v\d/.test(text));
  return line ? ` Its last words: ${clip(line.text.trim(), LAST_WORDS_LENGTH)}` : '';
}
