// Gives annotations to a Python or Go tool that has none, where the declaration is an SDK's own.
import type { TextEdit } from '../../formats/finding.ts';
import { isObject, type Json } from '../../formats/json.ts';
import type { Declaration } from './declaration.ts';
import { lastName, sourceOf, type Node, type Place, type Rec } from './model.ts';
import { appended, insertion, valueCode } from './syntax.ts';

interface Addition {
  edits: (TextEdit | undefined)[];
  changed: Place[];
}

export function addAnnotations({ site, holders }: Declaration, annotations: Json): Addition | undefined {
  const [holder] = holders;
  if (site.module.language === 'python') return holder && toPython(holder, annotations);
  return site.kind === 'record' ? toGo(site, annotations) : undefined;
}

/** Pydantic makes a `ToolAnnotations` of a dictionary, so nothing has to be imported. */
function toPython(holder: Node, annotations: Json): Addition | undefined {
  const { module } = holder;
  const argument = `annotations=${valueCode(module, annotations)}`;
  const isServers = (node: Node): boolean => node.kind === 'member' && node.name === 'tool';
  if (isServers(holder))
    return { edits: [insertion(module, holder.end, `(${argument})`)], changed: [holder] };
  if (holder.kind !== 'call') return undefined;
  const has = (pattern: RegExp): boolean => holder.entries.some(({ name }) => pattern.test(name ?? ''));
  const isKnown = isServers(holder.callee) || (lastName(holder.callee) === 'Tool' && has(/^input_?schema$/i));
  return isKnown && !has(/^annotations$/)
    ? { edits: [appended(holder, argument)], changed: [holder] }
    : undefined;
}

/** Of the official SDK's hints, only this one is a plain `bool` that is served when it is set. */
function toGo(record: Rec, annotations: Json): Addition | undefined {
  const { module, entries } = record;
  const [, qualifier] = /^(\w+)\.Tool$/.exec(record.name ? sourceOf(record.name) : '') ?? [];
  const isOfficial = module.imports.some(({ from }) => from.endsWith('modelcontextprotocol/go-sdk/mcp'));
  const onlyMarksReader =
    isObject(annotations) && annotations.readOnlyHint === true && Object.keys(annotations).length === 1;
  if (!qualifier || !isOfficial || !onlyMarksReader || entries.some(({ name }) => name === 'Annotations'))
    return undefined;
  const code = `Annotations: &${qualifier}.ToolAnnotations{ReadOnlyHint: true}`;
  return { edits: [appended(record, code)], changed: [record] };
}
