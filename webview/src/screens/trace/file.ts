import type { ShownEvent } from '../../../../server/src/formats/inspector/shell.ts';
import type { FromTrace, ToTrace } from '../../../../server/src/formats/inspector/trace.ts';
import type { TrialEvent } from '../../../../server/src/formats/trial.ts';
import { channel } from '../../editor.ts';
import { kept } from '../../kept.ts';
import { drawNextFrame } from '../../state.ts';
import { Timeline } from './timeline.ts';

type MessageOf<Type> = Extract<ToTrace, { type: Type }>;

/** One part of a trace file or cassette, as its lines arrive. Each event's `seq` is its line. */
export class FilePart {
  readonly timeline = new Timeline();
  readonly unreadable: number[] = [];
  /** Whether another part follows. Unknown until this one is whole. */
  more?: boolean;
  /** The event that closes a whole file has been seen. */
  isClosed = false;
  private line: number;
  /** A cassette has no clock, so its steps are laid end to end. */
  private elapsed = 0;

  constructor(readonly start: MessageOf<'part'>) {
    this.line = start.line;
  }

  read(bytes: Uint8Array): void {
    const lines = new TextDecoder().decode(bytes).split('\n');
    if (lines.at(-1) === '') lines.pop();
    for (const text of lines) {
      try {
        if (text.trim()) this.timeline.add(this.eventOf(JSON.parse(text)));
      } catch {
        this.unreadable.push(this.line);
      }
      this.line++;
    }
  }

  private eventOf(event: ShownEvent | TrialEvent): ShownEvent {
    if (typeof event.type !== 'string' || !(this.start.isCassette || 'at_ms' in event))
      throw new TypeError('No event.');
    this.isClosed ||= event.type === 'finished' || event.type === 'end';
    if (!this.start.isCassette) return Object.assign(event as ShownEvent, { seq: this.line });
    if ('duration_ms' in event) this.elapsed += event.duration_ms ?? 0;
    return { type: 'trial', trial: 0, event: event as TrialEvent, seq: this.line, at_ms: this.elapsed };
  }
}

/** The file that this page shows, if it is a viewer and not the inspector. */
export const file: { part?: FilePart; refusal?: string; verdict?: MessageOf<'verdict'> } = {};

/** A file that was seen before shows once it is whole, so that it finds its kept place. */
let arriving: FilePart | undefined;

/** Lines are inflated as they come, and messages are still taken in their order. */
let taken: Promise<unknown> = Promise.resolve();

export const sendToTrace = channel<ToTrace, FromTrace>('trace', (message) => {
  const plain = message.type === 'lines' && message.isDeflated ? inflated(message) : message;
  taken = taken
    .then(async () => take(await plain))
    .catch((error) => take({ type: 'refused', message: String(error) }))
    .then(drawNextFrame);
});

async function inflated({ bytes }: MessageOf<'lines'>): Promise<ToTrace> {
  const stream = new Response(bytes as Uint8Array<ArrayBuffer>).body!.pipeThrough(
    new DecompressionStream('deflate-raw'),
  );
  return { type: 'lines', bytes: new Uint8Array(await new Response(stream).arrayBuffer()) };
}

function take(message: ToTrace): void {
  if (message.type === 'part') arriving = new FilePart(message);
  if (message.type === 'part' && !file.part && !('part 0' in kept)) file.part = arriving;
  if (message.type === 'lines') arriving?.read(message.bytes);
  if (message.type === 'partEnd' && arriving)
    Object.assign(file, { part: Object.assign(arriving, { more: message.more }), refusal: undefined });
  if (message.type === 'refused') file.refusal = message.message;
  if (message.type === 'verdict') file.verdict = message;
}
