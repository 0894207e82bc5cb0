import { InputError } from '../formats/errors.ts';

const MARKER = /^ {0,3}<!--\s*mcp-assay:(begin|end)\s+(.+?)\s*-->\s*$/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})([^]*)$/;

interface Block {
  /** The offsets of what lies between the markers' lines. */
  start: number;
  end: number;
  lineEnd: string;
}

/**
 * The text with one block's content changed, and every other character as it was. `change` gets and gives
 * Markdown with plain line feeds. A block that would say the same is left alone.
 */
export function withBlock(
  file: string,
  text: string,
  name: string,
  change: (content: string) => string,
): string {
  const block = blocksIn(file, text).get(name);
  if (!block) {
    throw new InputError(
      `${file} has no block called "${name}". Put these two lines where the results belong:\n<!-- mcp-assay:begin ${name} -->\n<!-- mcp-assay:end ${name} -->`,
    );
  }
  const old = text.slice(block.start, block.end).replaceAll('\r\n', '\n').trim();
  const content = change(old);
  if (withoutPadding(content) === withoutPadding(old)) return text;
  return (
    text.slice(0, block.start) + `\n${content}\n\n`.replaceAll('\n', block.lineEnd) + text.slice(block.end)
  );
}

/** A formatter that lines the tables up has changed no result. */
function withoutPadding(markdown: string): string {
  return markdown.replace(/^\|.*/gm, (row) => row.replace(/ +/g, ' ').replace(/ -{3,}(?= \|)/g, ' ---'));
}

/** Markers in fenced code are examples. */
function blocksIn(file: string, text: string): Map<string, Block> {
  const blocks = new Map<string, Block>();
  let open: { name: string; at: number; start: number; lineEnd: string } | undefined;
  let fence: string | undefined;
  let offset = 0;
  for (const [at, line] of text.split(/(?<=\n)/).entries()) {
    const fault = (message: string): InputError => new InputError(`${file}:${at + 1}: ${message}`);
    const [, marks, rest = ''] = FENCE.exec(line) ?? [];
    const [, side, name = ''] = (fence === undefined && MARKER.exec(line)) || [];
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && rest.trim() === '') fence = undefined;
    if (side === 'begin') {
      if (open) throw fault(`The block "${name}" begins inside the block "${open.name}".`);
      if (blocks.has(name)) throw fault(`There is a second block called "${name}".`);
      open = { name, at, start: offset + line.length, lineEnd: line.endsWith('\r\n') ? '\r\n' : '\n' };
    } else if (side === 'end') {
      if (open?.name !== name) throw fault(`The block "${name}" ends here, but has not begun.`);
      blocks.set(name, { ...open, end: offset });
      open = undefined;
    }
    offset += line.length;
  }
  if (open) throw new InputError(`${file}:${open.at + 1}: The block "${open.name}" never ends.`);
  return blocks;
}
