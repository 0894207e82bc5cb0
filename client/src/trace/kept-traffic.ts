import type { JobEvent } from '../../../server/src/formats/events.ts';
import type { ShownEvent } from '../../../server/src/formats/inspector/shell.ts';
import { MAX_BYTES } from '../../../server/src/formats/limits.ts';
import { LOCAL_FOLDER } from '../../../server/src/formats/names.ts';

const SHOWN_LENGTH = 200_000;
/** What a row of the inspector's list weighs, besides its text. */
const ROW_BYTES = 300;
const NOUNS = { frame: 'frames', stderr: 'stderr', build: 'build output' };

/** Bounds what a flooding server costs the editor. Each kind has its own room, so logs never hide frames. */
export class KeptTraffic {
  /** The whole text of each kept event, by `seq`. */
  readonly texts = new Map<number, string>();
  private readonly room = { frame: MAX_BYTES, stderr: MAX_BYTES, build: MAX_BYTES };

  /** What the inspector gets in the event's place, if anything. */
  keep(event: JobEvent): ShownEvent | undefined {
    if (event.type !== 'frame' && event.type !== 'stderr' && event.type !== 'build') return event;
    const { type, seq, at_ms } = event;
    if (this.room[type] < 0) return undefined;
    const text = event.text.slice(0, SHOWN_LENGTH);
    this.room[type] -= event.text.length + ROW_BYTES * (type === 'frame' ? 1 : text.split('\n').length);
    if (this.room[type] < 0) {
      const note = `More ${NOUNS[type]} came than the inspector keeps. The rest is in ${LOCAL_FOLDER}/traces.`;
      return { type: 'note', seq, at_ms, text: note };
    }
    this.texts.set(seq, event.text);
    return text === event.text ? event : { ...event, text, full_length: event.text.length };
  }
}
