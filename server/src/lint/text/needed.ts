import { delegates } from '../schema/position.ts';
import { perTool, type Tool } from '../tool.ts';
import { topParametersOf, type Parameter } from './parameters.ts';
import { verbsOf } from './verbs.ts';
import { singular } from './words.ts';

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

const MOST_PARAMETERS = 50;

/** What a tool that requires nothing can hardly work without. */
export const neededParameters = perTool((tool: Tool): Parameter[] => {
  const all = topParametersOf(tool);
  const [first] = all;
  if (!first || first.requiredList.length > 0 || delegates(first.node.root.schema)) return [];
  if (all.length > MOST_PARAMETERS) return [];
  return all
    .filter((each) => each.schema.default === undefined && isNeeded(each, all, tool))
    .filter(({ text }) => !MAY_BE_ABSENT.test(text) && !MAY_BE_ABSENT.test(tool.description));
});

/** Whether a model has to think of a value, however the `required` list comes to be mended. */
export function mustBeSent(parameter: Parameter, tool: Tool): boolean {
  return parameter.isRequired
    ? parameter.node.schema.default === undefined
    : neededParameters(tool).includes(parameter);
}
