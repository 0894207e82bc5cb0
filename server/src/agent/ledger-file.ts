import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { parseObject, type JsonObject } from '../formats/json.ts';

/** The file that a server appends its effects to, read from where the last reading ended. */
export class LedgerFile {
  private offset = 0;

  constructor(private readonly file: string) {}

  /** A line that is no JSON object is kept as its text, so that no effect goes unseen. */
  async readNew(): Promise<JsonObject[]> {
    const size = (await stat(this.file).catch(() => undefined))?.size ?? 0;
    if (size < this.offset) this.offset = 0;
    if (size === this.offset) return [];
    const bytes = await buffer(createReadStream(this.file, { start: this.offset }));
    const lines = new TextDecoder().decode(bytes).split('\n');
    // The last line may be half written.
    const isWhole = parseObject(lines.at(-1)!) !== undefined;
    this.offset += isWhole ? bytes.length : bytes.lastIndexOf('\n') + 1;
    return (isWhole ? lines : lines.slice(0, -1))
      .filter((line) => line.trim() !== '')
      .map((line) => parseObject(line) ?? { text: line.trim() });
  }
}
