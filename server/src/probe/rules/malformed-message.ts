import type { Finding } from '../../formats/finding.ts';
import { isObject, member } from '../../formats/json.ts';
import type { Frame } from '../../mcp/frame.ts';
import { isHttpRefusal, isReply, type FrameRule } from '../audit/frame-rule.ts';
import { SPEC } from '../citations.ts';
import { findingOf } from '../finding.ts';

export const malformedMessage: FrameRule = {
  id: 'malformed-message',
  code: 'AX7004',
  group: 'protocol',
  severity: 'error',
  summary: 'A message from the server is not valid JSON-RPC 2.0.',
  rationale:
    'The official clients check each message and drop one that fails, so the request that it answers times out with no word of why. The body of an HTTP error is left alone.',
  citations: [SPEC.messages],
  remedy:
    'Send {"jsonrpc": "2.0", "id", "result": {…}} or {"jsonrpc": "2.0", "id", "error": {"code", "message"}}.',
  *audit(frame, message) {
    if (isHttpRefusal(frame)) return;
    if (frame.garbled) {
      yield {
        cause: 'encoding',
        message:
          'The server sends a message that is not UTF-8. Hosts garble its text, or drop the connection.',
        remedy:
          'Write stdout as UTF-8, whatever the locale. In Python: sys.stdout.reconfigure(encoding="utf-8").',
      };
    }
    const { jsonrpc, id, result, error, params } = message;
    const faults: [boolean, string][] = [
      [jsonrpc === undefined, 'a message without "jsonrpc": "2.0"'],
      [jsonrpc !== undefined && jsonrpc !== '2.0', 'a message whose "jsonrpc" is not the string "2.0"'],
      [result !== undefined && error !== undefined, 'a reply with both "result" and "error"'],
      [
        isReply(frame) && result === undefined && error === undefined,
        'a reply with neither "result" nor "error"',
      ],
      [
        frame.kind === 'result' && result !== undefined && !isObject(result),
        'a "result" that is not an object',
      ],
      [frame.kind === 'error' && !isObject(error), 'a malformed "error" that is not an object'],
      [isObject(error) && !Number.isInteger(error.code), 'a malformed error whose "code" is not an integer'],
      [
        isObject(error) && typeof member(error, 'message') !== 'string',
        'a malformed error with no "message" text',
      ],
      [
        frame.kind === 'request' && typeof id !== 'string' && !Number.isInteger(id),
        'a request or notification whose "id" is neither a string nor an integer',
      ],
      [!isReply(frame) && params !== undefined && !isObject(params), '"params" that are not an object'],
    ];
    for (const [holds, what] of faults) {
      if (holds)
        yield {
          cause: what,
          message: `The server sends ${what}. That breaks JSON-RPC, so hosts drop the message.`,
        };
    }
  },
};

/** What came over HTTP in the place of a message. The older transport may answer a POST with any body. */
export function unreadableBody({ http }: Frame): Finding | undefined {
  if (!http || http.status !== 200) return undefined;
  if (!/^(?:text\/event-stream|application\/json)/.test(http.contentType)) return undefined;
  if (http.posted && http.posted.id === undefined) return undefined;
  return findingOf(malformedMessage, {
    cause: 'body',
    message:
      'The server sends an HTTP body or event that is not a JSON-RPC message. Hosts report a parse error.',
  });
}
