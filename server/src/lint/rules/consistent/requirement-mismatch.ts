import { member, type Json } from '../../../formats/json.ts';
import type { Problem, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf, type Parameter } from '../../text/parameters.ts';
import { otherEntries } from '../../text/passages.ts';
import { perText } from '../../text/per-text.ts';
import { setValue } from '../../text/fixes.ts';
import { anyOf } from '../../text/words.ts';

const OPTIONAL = anyOf(
  String.raw`^[\s:[(-]{0,9}(?:an )?optional\b(?! values?\b|[\w ]{1,30} followed by)`,
  String.raw`^optionally |(?:^|[.;(] ?)leave (?:it )?(?:out|unset) (?:to|for)\b`,
  String.raw`[([] ?optional(?:[)\],.;:]| - | to )|, optional[)\],.]|[.;] optional(?:[.,;]| - |$)`,
  String.raw`(?:^|\bthis (?:parameter|field|argument)) is optional\b`,
  String.raw`(?:^|[.;(] ?)(?:if|when) (?:omitted|not (?:provided|specified|given|set|supplied))\b`,
  String.raw`(?:^|[.;(] ?)(?:omit (?:it |this )?(?:to|for)|(?:can|may) be omitted)\b`,
);
const REQUIRED = anyOf(
  String.raw`^[\s:[(*-]{0,9}(?:required|mandatory)(?:[)\].:*]| -|$)`,
  String.raw`[([](?:\w{1,12}, )?required[)\]]|[.;] required\.?$`,
  String.raw`(?:^|\bthis (?:parameter|field|argument)) is (?:required|mandatory)(?:\.|$)`,
);
const CONDITION =
  /^(?!required)[\w/, ]{1,40}: |\b(?:if|when|unless|either|only|except|otherwise|for (?:the )?\S+ (?:action|operation|mode)s?)\b/i;

const claimIn = perText((text: string): 'optional' | 'required' | undefined => {
  if (/(?:^|[.;(] ?)not required[.)]?$/i.test(text)) return 'optional';
  if (OPTIONAL.test(text)) return /\brequired\b/i.test(text) ? undefined : 'optional';
  return REQUIRED.test(text) && !CONDITION.test(text) ? 'required' : undefined;
});

function messageFor(name: string, claim: string): string {
  return claim === 'optional'
    ? `The text says that "${name}" may be left out, but it is declared as required, so such a call is refused.`
    : `The text says that "${name}" is required, but it is declared as optional, so calls without it get through.`;
}

function problemWith(parameter: Parameter): Problem | undefined {
  const { text, name, schema, node } = parameter;
  const claim = claimIn(text);
  if (!claim || parameter.isRequired === (claim === 'required')) return undefined;
  // required-with-default covers a default; a combinator may hold the requirement.
  const { anyOf: some, oneOf, allOf } = node.parent?.schema ?? {};
  if ((schema.default ?? undefined) !== undefined || (claim === 'required' && (some ?? oneOf ?? allOf)))
    return undefined;
  // Upstream documentation says "Required" of a new object, and the schema may serve updates too.
  const severity = claim === 'required' && !parameter.isTopLevel ? 'info' : undefined;
  return {
    path: parameter.textPath,
    message: messageFor(name, claim),
    severity,
    fixes: [parameter.setRequired(claim === 'required')],
  };
}

const withLabel = (required: string[]): Json =>
  example(
    'list_issues',
    'List issues.',
    { label: { type: 'string', description: 'Optional label to filter by.' } },
    { required },
  );

export const requirementMismatch: Rule = {
  id: 'requirement-mismatch',
  code: 'AX5005',
  group: 'consistent',
  severity: 'warning',
  summary: 'A description calls a parameter optional when it is required, or the reverse.',
  rationale:
    'The model either invents a value that it was told it could leave out, or leaves out one that the tool needs. A requirement that depends on another argument is left alone. The arguments of prompts are checked too.',
  citations: [],
  remedy: 'Make the "required" list and the text agree.',
  remedyIn: {
    zod: 'Add or remove `.optional()`, or correct the text.',
    pydantic:
      'A parameter is optional only if it has a default, such as `= None`. Add or remove one, or correct the text.',
    go: 'Add or remove `omitempty` in the json tag, or correct the text.',
  },
  examples: { bad: [withLabel(['label'])], good: [withLabel([])] },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      const problem = problemWith(parameter);
      if (problem) report(problem);
    }
  },
  checkCatalog({ catalog, report }) {
    for (const { kind, raw, path } of otherEntries(catalog)) {
      const text = member(raw, 'description');
      const claim = kind === 'prompt argument' && typeof text === 'string' && claimIn(text);
      const isRequired = member(raw, 'required') === true;
      if (!claim || isRequired === (claim === 'required')) continue;
      report({
        path: [...path, 'description'],
        message: messageFor(String(member(raw, 'name')), claim),
        fixes: [setValue(`Make the argument ${claim}`, [...path, 'required'], !isRequired)],
      });
    }
  },
};
