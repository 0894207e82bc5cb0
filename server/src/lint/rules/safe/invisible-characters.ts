import { isObject, type Json, type Path } from '../../../formats/json.ts';
import { clip, count, listOf } from '../../../formats/words.ts';
import type { Fix, Problem, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { setValue } from '../../text/fixes.ts';
import { invisibleIn, type Invisible } from '../../text/invisible.ts';
import { otherEntries } from '../../text/passages.ts';

const TITLE = 'Remove the invisible characters';

const codeOf = (point: number): string => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`;

function messageFor({ codePoints, hidden }: Invisible): string {
  const codes = listOf([...new Set(codePoints)].map(codeOf), 3);
  const what = hidden ? `that spell ${JSON.stringify(clip(hidden, 80))}` : `(${codes})`;
  return `The text holds ${count(codePoints.length, 'invisible character')} ${what}. A model reads what a reviewer cannot see.`;
}

const VALUE_KEYWORDS = new Set(['default', 'const', 'enum', 'examples']);

/** Only prose keeps its meaning, and only if nothing is spelt, reordered or lost to an escape such as "\b". */
function safetyOf(path: Path, { codePoints, cleaned }: Invisible): Fix['safety'] {
  const isValue = path.some(
    (step, index) => VALUE_KEYWORDS.has(String(step)) && path[index - 1] !== 'properties',
  );
  const isProse = !isValue && ['description', 'title', 'instructions'].includes(String(path.at(-1)));
  const isBlank = (point: number): boolean =>
    /[\u00AD\u200B-\u200F\u2060-\u2064\uFEFF]/.test(String.fromCodePoint(point));
  return isProse && cleaned.trim() && codePoints.every(isBlank) ? 'safe' : 'review';
}

/** Every string and key is searched, as enum values, defaults and names reach the model too. */
function search(
  value: Json | undefined,
  path: (string | number)[],
  report: (problem: Problem) => void,
): void {
  if (typeof value === 'string') {
    const found = invisibleIn(value);
    if (!found) return;
    const fixes = [setValue(TITLE, [...path], found.cleaned, safetyOf(path, found))];
    report({ path: [...path], message: messageFor(found), fixes });
  } else if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      path.push(index);
      search(value[index], path, report);
      path.pop();
    }
  } else if (isObject(value)) {
    for (const key in value) {
      path.push(key);
      const found = invisibleIn(key);
      if (found) {
        const changes = [{ op: 'rename' as const, path: [...path], to: found.cleaned }];
        const fixes: Fix[] = Object.hasOwn(value, found.cleaned)
          ? []
          : [{ title: TITLE, safety: 'review', changes }];
        report({ path: [...path], anchor: 'key', message: messageFor(found), fixes });
      }
      search(value[key], path, report);
      path.pop();
    }
  }
}

export const invisibleCharacters: Rule = {
  id: 'invisible-characters',
  code: 'AX3008',
  group: 'safe',
  severity: 'warning',
  summary: 'Text holds characters that a model reads and a person cannot see.',
  rationale:
    'Zero-width characters, Unicode tags, direction overrides and control codes can carry instructions past a review. Even when pasted by accident they break exact matches and trip security scanners. Joiners, selectors and direction marks are left alone where emoji or a script such as Persian, Hindi or Hebrew needs them.',
  citations: [],
  remedy: 'Remove the characters.',
  examples: {
    bad: [example('list_labels', 'List the\u200B\u200B labels in use.')],
    good: [example('list_labels', 'List the labels in use, such as "👩‍💻 dev".')],
  },
  checkTool: ({ tool, report }) => search(tool.fields, [], report),
  checkCatalog({ catalog, report }) {
    search(catalog.instructions, ['instructions'], report);
    for (const { kind, raw, path } of otherEntries(catalog)) {
      if (kind !== 'prompt argument') search(raw, [...path], report);
    }
  },
};
