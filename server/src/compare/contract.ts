import type { Catalog } from '../formats/catalog.ts';
import { IMPACTS, type ContractChange, type ContractDiff } from '../formats/diff.ts';
import { member, type Json } from '../formats/json.ts';
import type { ToolContract } from '../formats/probe-report.ts';
import { digestChanges } from './digests.ts';
import { schemaChanges } from './schema-changes.ts';

/** What callers rely on. A list that one side leaves out was not recorded, and is not compared. */
export interface Contract extends Pick<Catalog, 'prompts' | 'resources' | 'resourceTemplates'> {
  tools: readonly ToolContract[];
}

const MIXED_NOTE =
  "One side is a report of mcpeval's, which keeps only digests: parameters were compared by name, and not their constraints.";

export function diffContracts(before: Contract, after: Contract): ContractDiff {
  const tools = paired(before.tools, after.tools, ({ name }) => name);
  const changes = [
    ...tools.flatMap(([tool, was, is]) =>
      (was && is ? toolChanges(was, is) : [cameOrWent('tool', is)]).map((change) => ({ tool, ...change })),
    ),
    ...listed(before.prompts, after.prompts, 'name').flatMap(([prompt, was, is]) =>
      (was && is
        ? schemaChanges('input', argumentsOf(was), argumentsOf(is))
        : [cameOrWent('prompt', is)]
      ).map((change) => ({ prompt, ...change })),
    ),
    ...listed(before.resourceTemplates, after.resourceTemplates, 'uriTemplate').flatMap(
      ([resource, was, is]) => (was && is ? [] : { resource, ...cameOrWent('template', is) }),
    ),
    // Many servers list their data as resources, so one that is gone may be no change of the server.
    ...listed(before.resources, after.resources, 'uri').flatMap(([resource, , is]) =>
      is ? [] : { resource, ...cameOrWent('resource', is), severity: 'review' as const },
    ),
  ];
  const both = tools.flatMap(([, was, is]) => (was && is ? { was, is } : []));
  return {
    changes: changes.sort((a, b) => IMPACTS.indexOf(a.severity) - IMPACTS.indexOf(b.severity)),
    reworded: both.flatMap(({ was, is }) =>
      was.text_digest && is.text_digest && was.text_digest !== is.text_digest ? is.name : [],
    ),
    notes: both.some(({ was, is }) => !was.digests !== !is.digests) ? [MIXED_NOTE] : undefined,
  };
}

export type Pair<T> = [key: string, before: T | undefined, after: T | undefined];

export function paired<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): Pair<T>[] {
  const [old, current] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  return [...new Set([...old!.keys(), ...current!.keys()])].map((key) => [
    key,
    old!.get(key),
    current!.get(key),
  ]);
}

function listed(before: Json[] | undefined, after: Json[] | undefined, key: string): Pair<Json>[] {
  return before && after ? paired(before, after, (entry) => String(member(entry, key))) : [];
}

function cameOrWent(noun: string, now: unknown): ContractChange {
  return now
    ? { change: `${noun}-added`, severity: 'compatible', message: `The ${noun} is new.` }
    : { change: `${noun}-removed`, severity: 'breaking', message: `The ${noun} is removed.` };
}

function toolChanges(before: ToolContract, after: ToolContract): ContractChange[] {
  const [had, has] = [before, after].map(
    (tool) => (tool.output_schema ?? tool.digests?.output_schema ?? null) !== null,
  );
  const changes =
    had === has
      ? []
      : [{ ...cameOrWent('output schema', has), change: `output-schema-${has ? 'added' : 'removed'}` }];
  if (before.class !== after.class) {
    // Hosts already treat a tool with no annotations as one that writes.
    const severity =
      before.class === 'read-only' ? 'breaking' : after.class === 'writer' ? 'review' : 'compatible';
    changes.push({
      change: 'class-changed',
      severity,
      message: `By its annotations: ${before.class} → ${after.class}.`,
    });
  }
  if (before.digests || after.digests) return [...changes, ...digestChanges(before, after)];
  const anyObject = { type: 'object' };
  return [
    ...changes,
    ...schemaChanges('input', before.input_schema ?? anyObject, after.input_schema ?? anyObject),
    ...(had && has ? schemaChanges('output', before.output_schema!, after.output_schema!) : []),
  ];
}

function argumentsOf(prompt: Json): Json {
  const declared = [member(prompt, 'arguments') ?? []].flat();
  const nameOf = (argument: Json): string => String(member(argument, 'name'));
  return {
    type: 'object',
    properties: Object.fromEntries(declared.map((argument) => [nameOf(argument), true])),
    required: declared.filter((argument) => member(argument, 'required') === true).map(nameOf),
  };
}
