import type { Lines, Unchanged } from '../lines.ts';
import { valueEnd } from './scan.ts';
import { ToolText, type KnownTools, type ToolList } from './tool-list.ts';

/** What the tool list of a file's last version is still good for, now that the text has changed. */
export class LastVersion {
  private readonly head: number;
  /** Where the unchanged tail started. */
  private readonly tailStart: number;
  private readonly growth: number;

  constructor(
    private readonly list: ToolList,
    oldLength: number,
    private readonly lines: Lines,
    { head, tail }: Unchanged = { head: 0, tail: 0 },
  ) {
    this.head = head;
    this.tailStart = oldLength - tail;
    this.growth = lines.length - oldLength;
  }

  /** The new list, if all that changed lies within one tool and leaves it sound. Reads only that tool. */
  withEditedTool(): ToolList | undefined {
    const { list, lines, growth } = this;
    const edited = list.entries.find(({ start, end }) => start < this.head && this.tailStart < end);
    if (!edited || list.faults.length > 0 || list.close === undefined) return undefined;
    const text = lines.slice(edited.start, edited.end + growth);
    const tool = valueEnd(text, 0) === text.length ? new ToolText(lines.file, text) : undefined;
    if (!tool || tool.fault) return undefined;
    const entries = list.entries.map((entry) => {
      if (entry === edited) return { start: entry.start, end: entry.end + growth, tool };
      if (entry.start < edited.start) return entry;
      return { start: entry.start + growth, end: entry.end + growth, tool: entry.tool };
    });
    return { ...list, close: list.close + growth, entries };
  }

  knownTools(): KnownTools {
    const known: KnownTools = { byOffset: new Map(), byText: new Map() };
    for (const { start, end, tool } of this.list.entries) {
      if (tool.fault || !tool.text.endsWith('}')) continue;
      if (end <= this.head) known.byOffset.set(start, tool);
      else if (start >= this.tailStart) known.byOffset.set(start + this.growth, tool);
      else known.byText.set(tool.text, tool);
    }
    return known;
  }
}
