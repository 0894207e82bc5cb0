import type { Severity } from '../../../formats/names.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords, cutSpans } from '../../text/fixes.ts';
import { inEveryPassage } from '../../text/passages.ts';
import { excerpt, matchesIn, spanOf, withoutSpans, type Span } from '../../text/spans.ts';
import { anyOf } from '../../text/words.ts';

const PLACEHOLDER = anyOf(
  String.raw`^\W{0,3}(?:tbd|fixme|xxx|n/a|none|null|undefined|placeholder|_summary_|_description_|no description(?: \w+)?|(?:tool )?description (?:goes )?here)\W{0,3}$`,
  String.raw`^lorem ipsum\b`,
);
const UNFINISHED = /^\W{0,3}TODO\W{0,3}$|\b(?:TODO|FIXME)(?:\(\w+\))?: [^\n.]{0,200}\.?/;
const BROKEN_TEMPLATE =
  /(?<!\b(?:as|not|avoid|prints?|shows?) |["'`])\[object (?:Object|Promise)\]|%!\w\(MISSING\)|<(?:function|class|\w{1,40} object) [\w.<> ]{0,80}at 0x[\da-f]{1,16}>|(?<=\b(?:the|up to|to|of|default:|max:?) )(?:undefined|NaN)(?= (?!(?:behaviou?r|values?|if|to|for|or)\b)[a-z]|\))/;
const NOISE = anyOf(
  String.raw`\[(?:note: )?(?:simplified|truncated|omitted|auto-?generated)\b[^\]]{0,120}\]`,
  String.raw`\b(?:this \w{1,20} (?:was|is) )?(?:auto-?generated|automatically generated) (?:from|by) (?:the |an? )?(?:openapi|swagger|protoc)[^\n.]{0,80}\.?`,
  String.raw`(?:\*\*|#{1,4} )?\b(?:error )?responses:(?:\*\*)?(?:\s{1,9}(?:- )?\*{0,2}[1-5]\d\d\*{0,2}[: ][^\n]{0,200}){1,30}`,
  String.raw`(?<=\n)[ \t]{0,16}(?::param )?ctx(?: \([\w. ]{1,30}\))?: [^\n]{0,60}context[^\n]{0,80}`,
);

interface Leftover {
  spans: Span[];
  says: string;
  severity?: Severity;
  /** Words are missing, so cutting would not mend it. */
  needsWords: boolean;
}

export function leftoverIn(text: string): Leftover | undefined {
  const spansOf = (pattern: RegExp): Span[] => matchesIn(text, pattern).map(spanOf);
  const broken = spansOf(BROKEN_TEMPLATE);
  if (broken.length)
    return { spans: broken, says: 'holds a value that was never filled in', needsWords: true };
  const spans = [PLACEHOLDER, UNFINISHED, NOISE].flatMap(spansOf);
  if (!spans.length) return undefined;
  if (!/\p{L}/u.test(withoutSpans(text, spans)) || PLACEHOLDER.test(text)) {
    return {
      spans,
      says: "is only a placeholder or a generator's note, and tells a model nothing",
      needsWords: true,
    };
  }
  return { spans, says: 'carries text that was not meant for a model', severity: 'info', needsWords: false };
}

export const generatorLeftover: Rule = {
  id: 'generator-leftover',
  code: 'AX4011',
  group: 'usable',
  severity: 'warning',
  summary: "Text holds a placeholder, a broken template or a code generator's notes.",
  rationale:
    'Nobody wrote it for a model. It is a warning when it stands in place of the description or of a value, and advice when it only wastes tokens, as do tables of HTTP status codes and the `ctx` line of a docstring.',
  citations: [],
  remedy: 'Remove it, in the generator if there is one, and say what a model needs to know.',
  examples: {
    bad: [
      example('list_labels', 'TODO'),
      example('list_labels', 'List labels.\nError Responses:\n404: Not found'),
    ],
    good: [example('list_notes', 'List the TODO comments in a file.')],
  },
  ...inEveryPassage(leftoverIn, ({ spans, says, severity, needsWords }, passage) => ({
    message: `${passage.subject} ${says}: ${excerpt(passage.text, spans[0])}`,
    severity,
    cause: says,
    fixes: [
      needsWords
        ? askForWords('Rewrite the text', passage.path, passage.text)
        : cutSpans('Remove it', passage, spans),
    ],
  })),
};
