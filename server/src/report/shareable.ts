import { isAbsolute } from 'node:path';
import type { Finding } from '../formats/finding.ts';
import { START_FAILED } from '../formats/names.ts';
import { listOf } from '../formats/words.ts';

/** A failed start is told in the server's own words, with its command and address. These say it without. */
const START_MESSAGES: Record<string, string> = {
  build: "The server's build failed.",
  start: 'The server failed to start: it could not be run or reached, or it exited before the handshake.',
  'sign-in': 'The server refused our credentials as unauthorized, so the handshake failed.',
  handshake: 'The handshake failed: the server gave no answer in time, or none that a host could use.',
  listing: 'The server gave no answer to tools/list: it hung or exited.',
};

/** The name of an unset variable is the usual cause, and tells nothing private. */
function variablesNamedIn(message: string): string {
  const [, lastWords = ''] = message.split(/Its last words(?::| name)/);
  const names = new Set(lastWords.match(/(?<![\w=])[A-Z]{2,20}(?:_[A-Z]{1,20}){1,6}\b/g));
  return names.size > 0 ? ` Its last words name ${listOf([...names], 3)}.` : '';
}

/** Without what `quoting` has marked, the server's last words, and this machine's paths and addresses. */
function withoutQuotes(message: string): string {
  return message
    .replace(/ Its last words:.*/s, () => variablesNamedIn(message))
    .replace(/: “[^”]*”?/g, '')
    .replace(/(could not be (?:reached|started))(?: at |: ).*/s, '$1.');
}

/** Messages are passed on from part to part, so every one in a report is cleaned, wherever it stands. */
export function withoutQuotesIn<Report>(report: Report): Report {
  const clean = (name: string, value: unknown): unknown =>
    typeof value === 'string' && (name === 'message' || name === 'detail') ? withoutQuotes(value) : value;
  return JSON.parse(JSON.stringify(report, clean)) as Report;
}

/** With its place and patches, but nothing that the server sent in a call. */
export function withoutPayloads(whole: Finding): Finding {
  const finding = { ...whole, evidence: undefined };
  const { rule, cause = '', message } = finding;
  if (rule !== START_FAILED)
    return { ...finding, message: withoutQuotes(message).replace(/ within [\d.]+ s\b/g, ' in time') };
  const start = Object.hasOwn(START_MESSAGES, cause) ? START_MESSAGES[cause]! : 'The server failed to start.';
  return { ...finding, message: start + variablesNamedIn(message) };
}

/** The same on every machine: no payload, patch or absolute path. */
export function shareableFinding(finding: Finding): Finding {
  const {
    rule,
    code,
    severity,
    message,
    remedy,
    tool,
    pointer,
    anchor,
    cause,
    location: at,
  } = withoutPayloads(finding);
  const location = at && !isAbsolute(at.file) ? at : undefined;
  return { rule, code, severity, message, remedy, tool, pointer, anchor, cause, location };
}
