import { isHttpRefusal, notificationAnswered, type FrameRule } from '../audit/frame-rule.ts';
import { SPEC } from '../citations.ts';

export const replyToNotification: FrameRule = {
  id: 'reply-to-notification',
  code: 'AX7006',
  group: 'protocol',
  severity: 'error',
  summary: 'The server answers a notification.',
  rationale:
    'A notification has no id and must get no reply, not even an error. Every host sends `notifications/initialized`, so strict ones fail right after the handshake.',
  citations: [SPEC.messages],
  remedy: 'Send nothing in return for a message without an "id", whether or not its method is known.',
  *audit(frame, _message, state) {
    if (isHttpRefusal(frame) || !notificationAnswered(frame, state)) return;
    yield {
      cause: 'reply',
      message:
        'The server answers a notification, with a reply that has no id. Strict hosts drop the connection.',
    };
  },
};
