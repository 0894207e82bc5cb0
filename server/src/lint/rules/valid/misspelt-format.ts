import type { Rule } from '../../rule.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, replaceWith } from '../../schema/fixes.ts';
import { nearestField } from '../../schema/slips.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

const FORMATS =
  'date-time date time duration email hostname ipv4 ipv6 uri uri-reference iri-reference uuid'.split(' ');
const ALIASES = new Map([['url', 'uri']]);
/** zod's own formats, which are one letter from "uuid". */
const ZOD_FORMATS = /^(?:[cg]uid|ulid)$/;

export const misspeltFormat: Rule = {
  id: 'misspelt-format',
  code: 'AX1024',
  group: 'valid',
  severity: 'info',
  summary: 'A `format` is a slip for a standard one.',
  rationale:
    'Validators ignore a format that they do not know, so `datetime` checks nothing where `date-time` might. Formats of your own, and those of OpenAPI, are left alone.',
  citations: [],
  remedy: 'Spell the format as JSON Schema does.',
  examples: {
    bad: ['datetime', 'url'].map((format) => toolTaking({ since: { type: 'string', format } })),
    good: ['date-time', 'binary', 'ulid'].map((format) => toolTaking({ since: { type: 'string', format } })),
  },
  watches: (keyword) => keyword === 'format',
  checkKeyword(keyword, node, { report }) {
    const { format } = node.schema;
    if (typeof format !== 'string' || FORMATS.includes(format) || ZOD_FORMATS.test(format)) return;
    const meant = ALIASES.get(format) ?? nearestField(format, FORMATS);
    if (meant === undefined) return;
    const path = at(node, keyword);
    report({
      path,
      message: `The format ${shown(format)} of ${subjectOf(node)} is unknown, so it is ignored. Did you mean "${meant}"?`,
      fixes: replaceWith(path, meant),
    });
  },
};
