import { createParser } from 'eventsource-parser';
import { MAX_BYTES } from '../formats/limits.ts';
import { FRAME_TOO_LARGE, type ChannelListener, type HttpReply } from './channel.ts';

/**
 * The same response, whose body tells the listener each raw frame as the SDK reads it. The SDK's own
 * messages will not do: it drops or repairs the very faults that we look for.
 */
export function tapBody(
  response: Response,
  reply: HttpReply,
  listener: ChannelListener,
  onEnd: () => void,
): Response {
  if (!response.body) return response;
  const decoder = new TextDecoder();
  let whole = '';
  let bytesInFrame = 0;
  const events = reply.contentType.startsWith('text/event-stream')
    ? createParser({
        onEvent({ event = 'message', data }) {
          bytesInFrame = 0;
          if (event === 'message' && data !== '') listener.text(data, reply);
        },
      })
    : undefined;
  const tap = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytesInFrame += chunk.length;
      if (bytesInFrame > MAX_BYTES) {
        listener.closed(FRAME_TOO_LARGE);
        throw new Error(FRAME_TOO_LARGE.message);
      }
      const text = decoder.decode(chunk, { stream: true });
      if (events) events.feed(text);
      else whole += text;
      controller.enqueue(chunk);
    },
    flush() {
      if (whole.trim() !== '') listener.text(whole, reply);
    },
  });
  void response.body.pipeTo(tap.writable).then(onEnd, onEnd);
  return new Response(tap.readable, response);
}
