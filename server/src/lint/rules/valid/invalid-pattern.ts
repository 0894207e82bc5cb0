import { messageOf } from '../../../formats/errors.ts';
import { isObject, type Path } from '../../../formats/json.ts';
import type { Problem, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, rename, review, set } from '../../schema/fixes.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

const withPattern = (pattern: string): ReturnType<typeof toolTaking> =>
  toolTaking({ id: { type: 'string', pattern } });

export const invalidPattern: Rule = {
  id: 'invalid-pattern',
  code: 'AX1013',
  group: 'valid',
  severity: 'error',
  summary: 'A `pattern` is no regular expression of the kind that JSON Schema uses.',
  rationale:
    "Patterns are JavaScript's regular expressions, in Unicode mode and without slashes or flags. Validators cannot compile a schema that holds any other.\n\nSyntax of Python or Go, such as `(?i)` or `(?P<name>…)`, works on the server and fails in clients, so it is a warning. A pattern that fails only in Unicode mode, such as `\\_`, is a warning in an output schema, which clients compile, and advice in an input schema.",
  citations: [],
  remedy: "Write the pattern in JavaScript's syntax, with no slashes or flags.",
  examples: {
    bad: [
      ...['^[A-Z+-\\d+$', '/^A-\\d+$/', '^(?P<project>\\w+)-\\d+\\Z', '^\\w+\\_\\d+$'].map(withPattern),
      toolTaking({}, { patternProperties: { '*_id': { type: 'string' } } }),
    ],
    good: ['^[A-Z]+-\\d+$', '^(?!-)\\p{L}+$', '/issues/'].map(withPattern),
  },
  watches: (keyword) => keyword === 'pattern' || keyword === 'patternProperties',
  checkKeyword(keyword, node, { report }) {
    const held = node.schema[keyword];
    const isKey = keyword === 'patternProperties';
    const patterns = isKey ? Object.keys(isObject(held) ? held : {}) : [held];
    for (const pattern of patterns) {
      const fault = typeof pattern === 'string' && faultOf(pattern, node);
      if (!fault) continue;
      const { clause, meant, ...problem } = fault;
      const path: Path = isKey ? at(node, keyword, pattern) : at(node, keyword);
      const isMended = meant !== undefined && meant !== pattern && !syntaxError(meant, 'u');
      report({
        ...problem,
        path,
        anchor: isKey ? 'key' : undefined,
        message: `The pattern ${shown(pattern)} of ${subjectOf(node)} ${clause}.`,
        fixes: isMended ? [review(`Change it to ${shown(meant)}`, (isKey ? rename : set)(path, meant))] : [],
      });
    }
  },
};

interface PatternFault extends Pick<Problem, 'severity' | 'cause'> {
  clause: string;
  meant?: string;
}

const FOREIGN_SYNTAX = /\(\?(?:P[<=]|[a-zA-Z]+[):]|[>#])|\\[AZz]|[*+?}]\+|\[:\w+:\]/;

function faultOf(pattern: string, { side }: SchemaNode): PatternFault | undefined {
  const literal = pattern.startsWith('/') ? /^\/(\^.*|.*\$)\/[gimsuy]*$/.exec(pattern) : null;
  if (literal) {
    const clause = 'has slashes around it, which are matched as text, so no value fits';
    return { clause, meant: literal[1], severity: 'warning', cause: 'slashes' };
  }
  const error = syntaxError(pattern, 'u');
  if (!error) return undefined;
  if (FOREIGN_SYNTAX.test(pattern)) {
    const meant = pattern
      .replaceAll('(?P<', '(?<')
      .replace(/^\\A/, '^')
      .replace(/\\[Zz]$/, '$');
    const clause = "is in another language's syntax, which clients in JavaScript cannot compile";
    return { clause, meant, severity: 'warning', cause: 'foreign' };
  }
  if (syntaxError(pattern, ''))
    return { clause: `is no regular expression (${error}), so validators refuse the schema` };
  return {
    clause: `fails in Unicode mode (${error}), in which ajv compiles it`,
    meant: pattern.replace(/\\(.)/g, (escape, character) =>
      /[_ !"#%&',:;<=>@`~]/.test(character) ? character : escape,
    ),
    severity: side === 'outputSchema' ? 'warning' : 'info',
    cause: 'unicode',
  };
}

/** Only parses the pattern, which takes linear time. */
function syntaxError(pattern: string, flags: string): string | undefined {
  try {
    RegExp(pattern, flags);
    return undefined;
  } catch (error) {
    return messageOf(error).split(': ').at(-1)?.toLowerCase();
  }
}
