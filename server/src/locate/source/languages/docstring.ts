// Docstrings in the Google, NumPy and Sphinx styles.
import type { Span } from '../../lines.ts';
import { decode } from '../literals.ts';
import type { Text } from '../model.ts';

const SECTION =
  /^[ \t]*(?:(?:Args|Arguments|Parameters|Attributes|Returns|Raises|Yields|Examples?)(?::[ \t]*$|\s+---)|:(?:param|returns?|raises)\b)/m;
/** A parameter's name, up to where its description starts. */
const HEADS = [
  /^([ \t]*):param +(?:[^:\n]+ )?(\w+): *(?=\S)/gm,
  /^([ \t]*)(\w+)(?: : .*)?\r?\n\1[ \t]+(?=\S)/gm,
  /^([ \t]*)(\w+)(?: ?\(.*?\))?:(?=\s+\S)/gm,
];

/** Where each parameter is described in the docstring that `body` spans. */
export function parameterLines(source: string, body: Span): Map<string, Span> {
  const text = source.slice(body.start, body.end);
  const found = new Map<string, Span>();
  const sections = text.search(SECTION);
  if (sections < 0) return found;
  for (const head of HEADS) {
    for (const { 0: whole, 1: indent, 2: name, index } of text.matchAll(head)) {
      if (index < sections || found.has(name!)) continue;
      const start = index + whole.length + text.slice(index + whole.length).search(/\S/);
      // The description goes on for as long as its lines are indented further than the name.
      const rest = new RegExp(`.*(?:\\r?\\n${indent}[ \\t]+\\S.*)*`, 'y');
      rest.lastIndex = start;
      const end = start + rest.exec(text)![0].trimEnd().length;
      found.set(name!, { start: body.start + start, end: body.start + end });
    }
  }
  return found;
}

/** Some frameworks serve only what stands before a section such as `Args:`. */
export function servedPart(doc: Text, served: string): Text {
  const { module, body, quoting } = doc;
  const text = module.source.text.slice(body.start, body.end);
  const headings = (of: string): RegExpExecArray[] => [...of.matchAll(new RegExp(SECTION, 'gm'))];
  const kept = new Set(headings(served).map(([heading]) => heading.trim().replace(/\s+/, ' ')));
  const cut = headings(text).find(([heading]) => !kept.has(heading.trim().replace(/\s+/, ' ')));
  if (!cut) return doc;
  const summary = text.slice(0, cut.index).trimEnd();
  const end = body.start + summary.length;
  const value = decode(summary, module.language, quoting);
  return { ...doc, end, body: { start: body.start, end }, value, isStretch: true };
}
