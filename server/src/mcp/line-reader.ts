import type { Readable } from 'node:stream';
import { MAX_BYTES } from '../formats/limits.ts';

/** Cuts a stream into lines. Unlike readline it bounds a line, and a lone CR does not end one. */
export class LineReader {
  /** What has come since the last line break. */
  unfinished = '';

  constructor(stream: Readable, onLines: (lines: string[]) => void, onOverflow: () => void) {
    stream.setEncoding('utf8');
    stream.on('data', (chunk: string) => {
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
