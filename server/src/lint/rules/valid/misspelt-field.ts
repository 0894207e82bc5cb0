import { isObject, member, type Json, type Path } from '../../../formats/json.ts';
import type { Problem, Rule } from '../../rule.ts';
import { PROMPT, RESOURCE, RESOURCE_TEMPLATE, TOOL, TOOL_SUMMARY } from '../../schema/entries.ts';
import { ISSUE_KEY, toolWith } from '../../schema/examples.ts';
import { remove, renameTo, review, set } from '../../schema/fixes.ts';
import { misfits } from '../../schema/misfit.ts';
import { fieldMeant } from '../../schema/slips.ts';
import { shown } from '../../schema/wording.ts';
import type { Tool } from '../../tool.ts';
import { HINTS } from '../../../formats/names.ts';

const SCHEMA_KEYWORDS = ['required', 'properties', 'additionalProperties', '$defs', 'definitions'];

export const misspeltField: Rule = {
  id: 'misspelt-field',
  code: 'AX1018',
  group: 'valid',
  severity: 'warning',
  summary: 'A field of a tool, resource or prompt is misspelt or in the wrong place, so clients drop it.',
  rationale:
    'Clients strip the fields that they do not know, without a word. With `readonlyHint`, or `readOnlyHint` outside `annotations`, the tool counts as one that writes and destroys. With `required` beside `inputSchema`, nothing is required.\n\nUnknown fields that resemble no standard one are left alone.',
  citations: [],
  remedy: 'Spell and place the field as MCP does.',
  remedyIn: { pydantic: 'Pass annotations=ToolAnnotations(…), and dump models with by_alias=True.' },
  examples: {
    bad: [
      toolWith({ annotations: { readonlyHint: true } }),
      toolWith({ annotations: { read_only: true } }),
      toolWith({ readOnlyHint: true }),
      toolWith({ output_schema: { type: 'object', properties: {} } }),
      toolWith({ inputSchema: { type: 'object', properties: { id: ISSUE_KEY } }, required: ['id'] }),
      { tools: [], resources: [{ name: 'log', uri: 'file:///log', mimetype: 'text/plain' }] },
      {
        tools: [],
        prompts: [
          { name: 'triage', arguments: [{ name: 'id', description: 'The issue to sort.', requried: true }] },
        ],
      },
    ],
    good: [
      toolWith({ annotations: { readOnlyHint: true } }),
      toolWith({ annotations: { category: 'issues' }, tags: ['issues'] }),
    ],
  },
  checkTool({ tool, summariesOnly, report }) {
    findSlips(tool.raw, summariesOnly ? TOOL_SUMMARY : TOOL, [], report);
    if (!summariesOnly) findMisplaced(tool, report);
  },
  checkCatalog({ catalog, report }) {
    const shapes = { resources: RESOURCE, resourceTemplates: RESOURCE_TEMPLATE, prompts: PROMPT };
    for (const [list, items] of Object.entries(shapes)) {
      findSlips(catalog[list as keyof typeof shapes], { items }, [list], report);
    }
  },
};

type Report = (problem: Problem) => void;

function findSlips(entry: Json | undefined, shape: Json | undefined, base: Path, report: Report): void {
  if (!isObject(shape)) return;
  if (Array.isArray(entry))
    entry.forEach((item, index) => findSlips(item, shape.items, [...base, index], report));
  const { properties, required } = shape;
  if (!isObject(entry) || !isObject(properties) || !Array.isArray(required)) return;
  for (const key in entry) {
    const value = entry[key] ?? null;
    const field = member(properties, key);
    if (field) {
      if (typeof value === 'object') findSlips(value, field, [...base, key], report);
      continue;
    }
    // A slip for a required field makes the entry invalid, which other rules report.
    const meant = fieldMeant(key, Object.keys(properties));
    if (meant === undefined || entry[meant] !== undefined || required.includes(meant)) continue;
    if (misfits(value, properties[meant]).length > 0) continue;
    const path = [...base, key];
    report({
      path,
      anchor: 'key',
      message: `MCP has no field ${shown(key)}, so clients drop it. Did you mean "${meant}"?`,
      cause: meant,
      fixes: [renameTo(path, meant)],
      explains: { path: [...base, meant] },
    });
  }
}

function findMisplaced({ fields, annotations }: Tool, report: Report): void {
  const move = (from: Path, holder: string, name: string, value: Json): void => {
    const isOpen = fields[holder] === undefined || isObject(fields[holder]);
    report({
      path: from,
      anchor: 'key',
      message: `${shown(from.at(-1))} has no effect here: clients read it only directly inside "${holder}".`,
      cause: holder,
      fixes: isOpen ? [review(`Move it into "${holder}"`, remove(from), set([holder, name], value))] : [],
    });
  };
  const { inputSchema } = fields;
  for (const key in fields) {
    const value = fields[key] ?? null;
    const hint = typeof value === 'boolean' ? fieldMeant(key, HINTS) : undefined;
    if (hint && annotations[hint] === undefined) move([key], 'annotations', hint, value);
    if (SCHEMA_KEYWORDS.includes(key) && isObject(inputSchema) && inputSchema[key] === undefined) {
      move([key], 'inputSchema', key, value);
    }
  }
  for (const hint of HINTS) {
    const value = member(inputSchema, hint);
    if (typeof value === 'boolean' && annotations[hint] === undefined) {
      move(['inputSchema', hint], 'annotations', hint, value);
    }
  }
}
