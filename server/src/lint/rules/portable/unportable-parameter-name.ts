import { member } from '../../../formats/json.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, isReferredTo, renameTo, set } from '../../schema/fixes.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { SOURCES } from '../../schema/sources.ts';
import { inPlainLetters } from '../../schema/tool-names.ts';
import { shown } from '../../schema/wording.ts';
import type { Tool } from '../../tool.ts';

const SAFE_KEY = /^[A-Za-z_]\w{0,63}$/;
const ANTHROPIC_KEY = /^[\w.-]{1,64}$/;
const text = { type: 'string' };

export const unportableParameterName: Rule = {
  id: 'unportable-parameter-name',
  code: 'AX2003',
  group: 'portable',
  severity: 'error',
  summary: 'A parameter name has characters, or a length, that a provider refuses.',
  rationale:
    "The Anthropic API takes top-level names of 1 to 64 letters, digits, `_`, `.` and `-`. Any other fails the whole request, and Claude Code drops the tool. Names such as `$filter` and `ids[]` come from wrapping a web API.\n\nGemini's older `parameters` field is stricter, at any depth: no dot or dash, and no digit first. A nested name that even Anthropic's pattern would refuse is a warning; one that only Gemini's refuses is advice.",
  citations: [SOURCES.propertyKeys],
  remedy: 'Use up to 64 letters, digits and "_", and map the name back in the handler.',
  remedyIn: {
    pydantic: 'Drop the alias, or make it a serialization_alias so that it stays out of the input schema.',
    go: "Change the name in the field's json tag, and map it back in the handler.",
  },
  examples: {
    bad: [
      toolTaking({ 'filter[state]': text }, { required: ['filter[state]'] }),
      toolTaking({ $top: text }),
      toolTaking({ 'page-size': text }),
      toolTaking({ owner: { type: 'object', properties: { 'first name': text } } }),
    ],
    good: [toolTaking({ filter_state: text }, { required: ['filter_state'] })],
  },
  checkSchema(node, context) {
    const name = node.propertyName;
    if (name === undefined || node.side !== 'inputSchema' || SAFE_KEY.test(name)) return;
    const isOdd = !ANTHROPIC_KEY.test(name);
    const fatal =
      isOdd &&
      node.parent === node.root &&
      effectsIn(context, {
        anthropic: 'refuses the request',
        'claude-code': 'drops the tool',
      });
    const effects = fatal || effectsIn(context, { gemini: 'refuses it in its older "parameters" field' });
    if (!effects) return;
    context.report({
      path: node.path,
      anchor: 'key',
      severity: fatal ? 'error' : isOdd ? 'warning' : 'info',
      message: `The parameter name ${shown(name)} ${faultOf(name, isOdd)}: ${effects}.`,
      fixes: fixesFor(name, node, context.tool),
    });
  },
};

function faultOf(name: string, isOdd: boolean): string {
  if (name === '') return 'is empty';
  const [character] = (isOdd ? /[^\w.-]/u : /\W/).exec(name) ?? [];
  if (character) return `has ${character === ' ' ? 'a space' : shown(character)}`;
  return isOdd ? `has ${name.length} characters, over the limit of 64` : 'starts with a digit';
}

function fixesFor(name: string, node: SchemaNode, tool: Tool): Fix[] {
  const { parent, path } = node;
  const plain = inPlainLetters(name).replaceAll('-', '_');
  // The end of a long name, made by flattening, tells it from its neighbours.
  const meant = (plain.length > 64 ? plain.slice(-64).replace(/^[^_]*_+/, '') : plain).replace(/^\d/, '_$&');
  if (!parent || !SAFE_KEY.test(meant) || isReferredTo(tool, path)) return [];
  const { properties, required } = parent.schema;
  if (member(properties, meant) !== undefined) return [];
  const fix = renameTo(path, meant);
  const index = Array.isArray(required) ? required.indexOf(name) : -1;
  if (index >= 0) fix.changes.push(set(at(parent, 'required', index), meant));
  return [fix];
}
