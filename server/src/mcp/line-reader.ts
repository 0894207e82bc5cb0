import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { MAX_BYTES } from '../formats/limits.ts';

export const REPLACEMENT = '\uFFFD';

/** Cuts a stream into lines. Unlike readline it bounds a line, and a lone CR does not end one. */
export class LineReader {
  /** What has come since the last line break. */
  unfinished = '';
  /** Some of the stream was not UTF-8. */
  sawBadBytes = false;

  constructor(stream: Readable, onLines: (lines: string[]) => void, onOverflow: () => void) {
    const decoder = new StringDecoder('utf8');
    let before: Buffer = Buffer.alloc(0);
    stream.on('data', (bytes: Buffer) => {
      const chunk = decoder.write(bytes);
      // The decoder writes this character for bad bytes, but a server may also send it.
      if (chunk.includes(REPLACEMENT) && !Buffer.concat([before, bytes]).includes(REPLACEMENT))
        this.sawBadBytes = true;
      before = Buffer.concat([before, bytes.subarray(-2)]).subarray(-2);
      const lines = chunk.split('\n');
      lines[0] = this.unfinished + lines[0];
      this.unfinished = lines.pop()!;
      if (lines.length > 0) onLines(lines.map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line)));
      if (this.unfinished.length <= MAX_BYTES) return;
      this.unfinished = '';
      onOverflow();
    });
    stream.on('end', () => {
      if (this.unfinished) onLines([this.unfinished]);
      this.unfinished = '';
    });
  }
}
