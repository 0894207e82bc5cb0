import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { topParametersOf, type Parameter } from '../../text/parameters.ts';

const MOMENT =
  /(?:^| )(?:date|datetime|timestamp|deadline)$|^(?:start|end|begin|due) time$|^(?:since|until)$|^(?:created|updated|modified|due|starts|ends|expires) (?:at|after|before|on)$|^date (?:from|to)$/;
const NAMES_FORMAT =
  /\d|\b(?:iso|rfc|yyyy|hh|unix|epoch|format|natural language|relative|(?:milli)?seconds|ms)/i;
const TOOL_NAMES_FORMAT = /\b(?:iso\b|iso.?8601|rfc.?3339|yyyy|unix|epoch)|\d{4}-\d\d-\d\d/i;

function lacksFormat(parameter: Parameter): boolean {
  const { schema, words, text } = parameter;
  if (!parameter.hasType('string', 'number', 'integer') || !MOMENT.test(words.join(' '))) return false;
  const shown =
    schema.format ?? schema.pattern ?? schema.enum ?? schema.examples ?? schema.example ?? schema.default;
  return !shown && !NAMES_FORMAT.test(text);
}

const withDue = (description: string): Json =>
  example('add_task', 'Add a task.', { due_date: { type: 'string', description } });

export const unstatedFormat: Rule = {
  id: 'unstated-format',
  code: 'AX4005',
  group: 'usable',
  severity: 'info',
  summary: 'A date or time has no stated format.',
  rationale:
    'A model will send "2027-03-01", "2027-03-01T09:00:00Z" or "next Monday" as it sees fit. A `format`, a `pattern`, an example or the name of a standard settles it.',
  citations: [],
  remedy: 'Add "format": "date" or "date-time", or give an example.',
  remedyIn: {
    zod: 'Use `z.iso.date()` or `z.iso.datetime()`, or give an example in `.describe()`.',
    pydantic: 'Annotate the parameter as `date` or `datetime`, or give an example in its description.',
    go: 'Give the format and an example in the `jsonschema` tag.',
  },
  examples: {
    bad: [withDue('When the task is due.')],
    good: [withDue('When the task is due, as YYYY-MM-DD.')],
  },
  checkTool({ tool, report }) {
    for (const parameter of topParametersOf(tool)) {
      if (!lacksFormat(parameter) || TOOL_NAMES_FORMAT.test(tool.description)) continue;
      report({
        path: parameter.textPath,
        message: `"${parameter.name}" takes a date or time in a format that is not given, so a model must guess it.`,
        fixes: [parameter.askForWords('Give the format')],
      });
    }
  },
};
