import { perTool, type Tool } from '../tool.ts';
import { matchesIn, sentenceAround, spanOf, type Span } from './spans.ts';

interface DocEntry {
  name: string;
  nameSpan: Span;
  /** What is said of it, with any continuation lines. */
  body: Span;
  /** Under a heading such as "Args:", so it is certainly meant as a parameter. */
  isListed: boolean;
}

const HEADING =
  /^[\s#*]*(?:(?:required|optional|input) )?(?:args|arguments|parameters|params|inputs)(?: explained)?[\s:*]*$/i;
const ENTRY =
  /^([ \t]*(?:[-*•] +|:param +(?:\w+ +)?)?[`*'"]{0,2})([A-Za-z_][\w-]*)[`*'"]{0,2}(?= ?\(| ?:| [-–—] )/;
const LONGEST_HEAD = 120;

/** The lines of a description that each explain one name, as Python docstrings do. */
export const docEntries = perTool(({ description }: Tool): DocEntry[] => {
  const entries: DocEntry[] = [];
  let listIndent: number | 'next' | undefined;
  let open: { entry: DocEntry; indent: number } | undefined;
  let start = 0;
  for (const line of description.split('\n')) {
    const head = line.slice(0, LONGEST_HEAD);
    const indent = head.search(/\S/);
    const end = start + line.trimEnd().length;
    const [, lead = '', name] = ENTRY.exec(head) ?? [];
    if (HEADING.test(head)) [listIndent, open] = ['next', undefined];
    else if (open && indent > open.indent) open.entry.body.end = end;
    else if (name && !/^\s*[\w ]+:\s*$/.test(head)) {
      if (listIndent === 'next') listIndent = indent;
      if (listIndent !== indent) listIndent = undefined;
      const nameSpan = { start: start + lead.length, end: start + lead.length + name.length };
      const isListed = listIndent === indent || lead.includes(':param');
      open = { entry: { name, nameSpan, body: { start: nameSpan.end, end }, isListed }, indent };
      entries.push(open.entry);
    } else {
      if (indent >= 0 || listIndent !== 'next') listIndent = undefined;
      open = undefined;
    }
    start += line.length + 1;
  }
  return entries;
});

const INLINE =
  /\b([A-Za-z_]\w{0,60})[`'"]?(?: parameter| argument)?(?= defaults to | \(default| is (?:required|optional)\b)/g;

/** What a tool's description says of each name: an entry of a list, or "limit defaults to 20". */
export const documentedParameters = perTool((tool: Tool): Map<string, Span> => {
  const said = new Map<string, Span>();
  for (const match of matchesIn(tool.description, INLINE)) {
    const span = spanOf(match);
    const rest = tool.description.slice(span.end, sentenceAround(tool.description, span).end);
    const clause = rest.search(/[;)]|, | and /);
    said.set(match[1] ?? '', { start: span.end, end: span.end + (clause < 0 ? rest.length : clause + 1) });
  }
  for (const { name, body } of docEntries(tool).toReversed()) said.set(name, body);
  return said;
});
