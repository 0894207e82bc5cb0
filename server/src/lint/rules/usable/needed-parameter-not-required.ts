import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { topParametersOf, type Parameter } from '../../text/parameters.ts';
import { verbsOf } from '../../text/verbs.ts';
import { singular } from '../../text/words.ts';
import type { Tool } from '../../tool.ts';

const SUBJECT = /^(?:sql|statement|command|script|code|expression|url|prompt|question)$/;
const MAY_BE_ABSENT =
  /\b(?:optional|default|omit|if |when |unless|otherwise|either|leave|without|current|all\b)/i;
const IDENTIFIER = /^(?:id|uuid|key|name|slug|number|url|email|path|ids)$/;

/** The one input of a tool that runs or searches something, or the only way to name what it acts on. */
function isNeeded({ words }: Parameter, all: readonly Parameter[], tool: Tool): boolean {
  const { named } = verbsOf(tool);
  const name = words.join(' ');
  if (named?.word === 'list') return false;
  if (
    all.length === 1 &&
    (SUBJECT.test(name) || (name === 'query' && /^(?:search|query|run|execute)$/.test(named?.word ?? '')))
  )
    return true;
  if (!named || !/^(?:get|delete|update|remove)$/.test(named.word)) return false;
  const noun = named.object.filter((word) => word !== 'by' && word !== 'id').at(-1) ?? '';
  const isOnlyIdentifier = all.filter((each) => IDENTIFIER.test(each.words.at(-1) ?? '')).length === 1;
  return singular(noun) === noun && (name === 'id' || name === `${noun} id`) && isOnlyIdentifier;
}

const withSql = (required?: string[]): Json =>
  example('run_query', 'Run a SQL query.', { sql: { type: 'string' } }, { required });

export const neededParameterNotRequired: Rule = {
  id: 'needed-parameter-not-required',
  code: 'AX4013',
  group: 'usable',
  severity: 'warning',
  summary: 'A tool cannot work without a parameter, yet requires nothing.',
  rationale:
    'The schema tells a model that an empty call is fine, and the failure comes from deep inside the server. Only tools that require nothing at all are judged, and only where no text speaks of leaving the parameter out.',
  citations: [],
  remedy: 'List the parameter in "required".',
  remedyIn: {
    zod: 'Remove `.optional()`; in a hand-written schema, list the parameter in `required`.',
    pydantic: "Remove the parameter's default.",
    go: 'Remove `omitempty` from the json tag (with mcp-go, add `mcp.Required()`).',
  },
  examples: { bad: [withSql()], good: [withSql(['sql'])] },
  checkTool({ tool, report }) {
    const all = topParametersOf(tool);
    const { anyOf, oneOf, allOf } = all[0]?.node.root.schema ?? {};
    if (all[0]?.requiredList.length !== 0 || (anyOf ?? oneOf ?? allOf) || all.length > 50) return;
    for (const parameter of all) {
      if (parameter.schema.default !== undefined || !isNeeded(parameter, all, tool)) continue;
      if (MAY_BE_ABSENT.test(parameter.text) || MAY_BE_ABSENT.test(tool.description)) continue;
      report({
        path: parameter.node.path,
        anchor: 'key',
        message: `"${tool.name}" can hardly work without "${parameter.name}", but the schema lets a model leave it out.`,
        fixes: [parameter.setRequired(true)],
      });
    }
  },
};
