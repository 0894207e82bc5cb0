// Gives a description to something that has none, in the way that its source would have had it.
import type { TextEdit } from '../../formats/finding.ts';
import { isMirror } from './fields.ts';
import { encode } from './literals.ts';
import {
  contains,
  lastName,
  sourceOf,
  type Call,
  type Entry,
  type Func,
  type Place,
  type Rec,
} from './model.ts';
import { indentAt, lineBreakOf } from './rewrite.ts';
import type { Spot } from './spot.ts';
import {
  after,
  appended,
  CURSOR,
  insertion,
  keyCode,
  pythonImports,
  replacement,
  stringCode,
} from './syntax.ts';
import type { Part } from './values.ts';

interface Addition {
  edits: (TextEdit | undefined)[];
  /** What is changed, which others may use too. */
  changed: Place;
}

export function addDescription(spot: Spot, text: string): Addition | undefined {
  return spot.declaration ? toItem(spot, text) : spot.found.isImplied ? undefined : toSchema(spot, text);
}

export function usesZod(parts: readonly Part[]): boolean {
  return parts.some(({ node }) =>
    node.kind === 'import' ? /\bzod\b/.test(node.from) || node.name === 'z' : lastName(node) === 'z',
  );
}

function toRecord(record: Rec, text: string, previous?: Entry): Addition {
  const { module } = record;
  const isStruct =
    module.language === 'go' &&
    !record.name?.name.startsWith('map[') &&
    record.entries[0]?.key.kind !== 'text';
  const key = isStruct ? 'Description' : keyCode(module, 'description');
  return { edits: [appended(record, `${key}: ${stringCode(module, text)}`, previous)], changed: record };
}

function toKeywordArguments(call: Call, text: string): Addition {
  return { edits: [appended(call, `description=${stringCode(call.module, text)}`)], changed: call };
}

function toOptions(call: Call, option: string, text: string): Addition | undefined {
  if (call.callee.kind !== 'member' || !call.args[0]) return undefined;
  const code = `${sourceOf(call.callee.object)}.${option}(${stringCode(call.module, text)})`;
  // Nothing may follow `options...`.
  const isVariadic = /\.\.\.,?\s*\)$/.test(sourceOf(call));
  return isVariadic ? undefined : { edits: [after(call.args[0], code)], changed: call };
}

function toItem(spot: Spot, text: string): Addition | undefined {
  const { site, name, func } = spot.declaration!;
  const { module } = site;
  if (func && module.language === 'python') return func.doc ? undefined : toDocstring(func, text);
  if (site.kind === 'record') {
    return site.form === 'literal'
      ? toRecord(
          site,
          text,
          site.entries.find(({ value }) => value === name),
        )
      : undefined;
  }
  if (site.kind !== 'call') return undefined;
  const callee = lastName(site.callee);
  if (module.language === 'python')
    return /^(Tool|Prompt|Resource)/.test(callee) ? toKeywordArguments(site, text) : undefined;
  if (module.language === 'go') {
    const option = { NewTool: 'WithDescription', NewPrompt: 'WithPromptDescription' }[callee];
    return typeof option === 'string' ? toOptions(site, option, text) : undefined;
  }
  if (/^(tool|prompt)$/.test(callee) && site.args[0] === name) {
    return { edits: [after(name, stringCode(module, text))], changed: site };
  }
  const settings = spot.parts.find(({ node }) => node.kind === 'record' && spot.holdsSettings(node))?.node;
  const isKnownCall = /^register(Tool|Prompt|Resource)$/.test(callee);
  const hasSchema =
    settings?.kind === 'record' && settings.entries.some((entry) => entry.name === 'inputSchema');
  return settings?.kind === 'record' && (isKnownCall || hasSchema) ? toRecord(settings, text) : undefined;
}

function toDocstring(func: Func, text: string): Addition | undefined {
  const { module, bodyStart } = func;
  if (bodyStart === undefined) return undefined;
  const indent = indentAt(module, bodyStart);
  if (module.lines.positionAt(bodyStart).column !== indent.length + 1) return undefined;
  return {
    edits: [insertion(module, bodyStart, stringCode(module, text, '"""') + lineBreakOf(module) + indent)],
    changed: func,
  };
}

function toSchema(spot: Spot, text: string): Addition | undefined {
  const { node, values } = spot;
  const { entry, holder } = spot.found;
  if (node?.kind === 'record' && node.form === 'literal') {
    const isWrittenOut = isMirror(node, values) || node.entries.length === 0 || spot.role === 'value';
    return isWrittenOut ? toRecord(node, text) : undefined;
  }
  if (!entry || spot.role !== 'schema') return undefined;
  switch (entry.module.language) {
    case 'javascript':
      return usesZod(spot.parts) && holder?.kind === 'record' ? toZod(entry, text) : undefined;
    case 'python':
      return holder?.kind === 'function' || (holder?.kind === 'record' && holder.form === 'type')
        ? toPydantic(spot, entry, text)
        : undefined;
    case 'go':
      if (holder?.kind !== 'call') return toTag(entry, text);
      return toOptions(
        holder,
        lastName(holder.callee) === 'WithArgument' ? 'ArgumentDescription' : 'Description',
        text,
      );
  }
}

function toZod(entry: Entry, text: string): Addition | undefined {
  const { module, value, key, end } = entry;
  if (value?.end !== end || !/^(call|name|member)$/.test(value.kind) || sourceOf(value).startsWith('new '))
    return undefined;
  const shorthand = value === key ? `: ${sourceOf(key)}` : '';
  return {
    edits: [insertion(module, end, `${shorthand}.describe(${stringCode(module, text)})`)],
    changed: entry,
  };
}

function toPydantic({ parts }: Spot, entry: Entry, text: string): Addition | undefined {
  const field = parts.find(
    ({ node, level }) =>
      level === 0 && node.kind === 'call' && lastName(node.callee) === 'Field' && contains(entry, node),
  );
  if (field) return toKeywordArguments(field.node as Call, text);
  const { module, type } = entry;
  const imports = pythonImports(module, {
    Annotated: 'from typing import Annotated',
    Field: 'from pydantic import Field',
  });
  if (!type || !imports) return undefined;
  const code = `Annotated[${sourceOf(type)}, Field(description=${stringCode(module, text)})]`;
  return { edits: [...imports, replacement(type, code)], changed: entry };
}

function toTag(entry: Entry, text: string): Addition | undefined {
  const { module, tag } = entry;
  const body = encode(text, 'go', { quote: '"', tag: 'whole' });
  if (!tag?.quoting.raw || body === undefined) return undefined;
  const usesSettings = /jsonschema_description:|jsonschema:"(?:required|\w+=)|invopop/.test(
    module.source.text,
  );
  const code = ` ${usesSettings ? 'jsonschema_description' : 'jsonschema'}:"${body}${CURSOR}"`;
  return { edits: [insertion(module, tag.body.end, code)], changed: entry };
}
