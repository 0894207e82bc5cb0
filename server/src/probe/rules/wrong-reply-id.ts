import {
  isHttpRefusal,
  isReply,
  methodAnswered,
  notificationAnswered,
  type FrameRule,
} from '../audit/frame-rule.ts';
import { SPEC } from '../citations.ts';

export const wrongReplyId: FrameRule = {
  id: 'wrong-reply-id',
  code: 'AX7005',
  group: 'protocol',
  severity: 'error',
  summary: 'A reply has no id, the id of no request, or the id of one that was answered already.',
  rationale:
    'A host finds the request by the id, in the same type. With any other id the request times out, or gets the answer to another one. An error without an id is left alone where the server may not have read the request.',
  citations: [SPEC.messages],
  remedy: 'Answer each request once, with its "id" copied unchanged.',
  *audit(frame, { id = null }, state) {
    if (!isReply(frame) || isHttpRefusal(frame) || notificationAnswered(frame, state)) return;
    const asked = frame.request?.message?.id;
    if (id === null) {
      if (frame.kind === 'error' && state.sentLarge) return;
      yield {
        cause: 'none',
        message:
          'The server sends a reply with a null or missing id, so the request that it answers times out.',
      };
    } else if (asked === undefined) {
      yield {
        cause: 'unknown',
        message: 'The server sends an unsolicited reply: its id matches no request, so hosts drop it.',
      };
    } else if (id !== asked) {
      yield {
        cause: 'retyped',
        message: `The server changes the type of a request's id, from a ${typeof asked} to a ${typeof id}, in its reply. Strict hosts never match the two.`,
      };
    } else if (frame.repeated) {
      yield {
        cause: `twice ${methodAnswered(frame)}`,
        message: `The server answers ${methodAnswered(frame)} twice: a duplicate reply comes with the same id. Hosts report an unknown id, or take the wrong one.`,
      };
    }
  },
};
