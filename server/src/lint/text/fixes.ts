import type { Json, Path } from '../../formats/json.ts';
import type { Fix } from '../rule.ts';
import { withoutSpans, type Span } from './spans.ts';
import { set } from '../schema/fixes.ts';

export function setValue(title: string, path: Path, value: Json, safety: Fix['safety'] = 'review'): Fix {
  return { title, safety, changes: [set(path, value)] };
}

/** Puts the cursor where the author must supply words, and changes none. */
export function askForWords(title: string, path: Path, text: string): Fix {
  return { ...setValue(title, path, text), cursor: path };
}

/** Cuts spans from a text. If they are all of it, the author must write another. */
export function cutSpans(title: string, { path, text }: { path: Path; text: string }, spans: Span[]): Fix {
  const rest = withoutSpans(text, spans);
  return /\p{L}/u.test(rest) ? setValue(title, path, rest) : askForWords('Rewrite the text', path, text);
}
