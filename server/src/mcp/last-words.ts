import type { Evidence } from '../formats/finding.ts';
import { clip } from '../formats/words.ts';

const KEPT_LINES = 200;
const SHOWN_LINES = 12;
const LINE_LENGTH = 400;
const STACK_LINE = /^\s+at .*(:\d+:\d+\)?|\(<anonymous>\)|\(index \d+\))( \{)?$/;

/** The end of what a process or HTTP server said besides the protocol. */
export class LastWords {
  private lines: Evidence[] = [];

  add(kind: Evidence['kind'], lines: readonly string[], seq: number): void {
    for (const line of lines.slice(-KEPT_LINES)) {
      if (line.trim() !== '') this.lines.push({ kind, text: clip(line, LINE_LENGTH), seq });
    }
    if (this.lines.length > KEPT_LINES * 2) this.lines = this.lines.slice(-KEPT_LINES);
  }

  /** Of a stack only the top is kept, since the rest would push the error itself out of view. */
  evidence(): Evidence[] {
    const isStack = (line: Evidence | undefined): boolean => STACK_LINE.test(line?.text ?? '');
    return this.lines
      .filter((line, index) => !isStack(line) || !isStack(this.lines[index - 1]))
      .slice(-SHOWN_LINES);
  }
}
