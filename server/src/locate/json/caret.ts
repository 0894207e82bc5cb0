import { createScanner, findNodeAtOffset, getLocation, getNodePath, type Node } from 'jsonc-parser';
import type { Json, Path } from '../../formats/json.ts';
import { isContainer, JsoncFile, spanOf } from '../jsonc.ts';
import type { Span } from '../lines.ts';

const STAND_IN = '"\\u0000"';

export interface Token {
  path: Path;
  isKey: boolean;
  span: Span;
}

/** The key or plain value at an offset. */
export function tokenAt(tree: Node | undefined, offset: number): Token | undefined {
  const node = tree && findNodeAtOffset(tree, offset);
  if (!node || isContainer(node) || node.type === 'property') return undefined;
  const isKey = node.parent?.type === 'property' && node.parent.children?.[0] === node;
  return { path: getNodePath(node), isKey, span: spanOf(node) };
}

/** What is being typed at an offset, and the whole value as it would be with that finished. */
export function typingAt(
  text: string,
  offset: number,
): (Token & { value: Json; hasColon: boolean }) | undefined {
  const span = wordAt(text, offset);
  if (!span) return undefined;
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  const hasColon = /^\s*:/.test(after);
  // A new key is often typed before the comma that goes in front of it.
  const followsValue = /(?:["\]}\w])\s*$/.test(before.slice(-200).replace(/\/\/[^"\n]*\n\s*$/, ''));
  const opening = followsValue ? `${before},` : before;
  const isKey = getLocation(`${opening}${STAND_IN}`, opening.length + 1).isAtPropertyKey;
  const finished = `${opening}${STAND_IN}${isKey && !hasColon ? ':null' : ''}${/^\s*["{]/.test(after) ? ',' : ''}${after}`;
  const { tree, value } = new JsoncFile('The JSON', finished);
  const token = tokenAt(tree, opening.length + 1);
  return token && value !== undefined ? { ...token, span, value, hasColon } : undefined;
}

/** The string or bare word around an offset, which may be empty. Nothing within a comment. */
function wordAt(text: string, offset: number): Span | undefined {
  const scanner = createScanner(text);
  for (scanner.scan(); scanner.getTokenOffset() < offset; scanner.scan()) {
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    if (end < offset || start >= text.length) {
      if (start >= text.length) break;
      continue;
    }
    if (text[start] === '/') return undefined;
    if (text[start] === '"') {
      // Without its own closing quote, a string runs on into what follows.
      const isClosed = scanner.getTokenError() === 0 && !/^\s*[,}\]]/.test(text.slice(offset, end));
      if (isClosed && end === offset) return undefined;
      return { start, end: isClosed ? end : offset };
    }
    if (/\w/.test(text[start]!)) return { start, end };
  }
  return { start: offset, end: offset };
}
