import type { Json } from '../formats/json.ts';
import { RULE_GROUPS, type RuleGroup, type RuleInfo, type SchemaLibrary } from '../formats/rule.ts';
import { printable } from './printable.ts';

const LONG_STRING = 300;
const LONG_LIST = 6;
const LIBRARY_NAMES: Record<SchemaLibrary, string> = { zod: 'zod', pydantic: 'Pydantic', go: 'Go' };
const GROUP_TITLES: Record<RuleGroup, string> = {
  protocol: 'Protocol: how a live server speaks',
  valid: 'Valid: what MCP and JSON Schema demand',
  safe: 'Safe: what misleads a host or a user',
  behaviour: "Behaviour: what a live server's tools do",
  runs: 'Runs: the text at fault in a failed trial',
  use: 'Use: what imported transcripts show',
  portable: 'Portable: what a host rejects or cuts',
  consistent: 'Consistent: text against schema and catalog',
  files: 'Files: cases, probe manifests and the configuration',
  opinion: "Opinions: what a model's review finds",
  usable: 'Usable: what a model needs to choose and call a tool',
};

/** Markdown. `explain` prints it, and the editor opens it. */
export function rulePage(rule: RuleInfo): string {
  const inLibraries = Object.entries(rule.remedyIn ?? {}).map(
    ([library, remedy]) => `- In ${LIBRARY_NAMES[library as SchemaLibrary]}: ${remedy}`,
  );
  const sources = rule.citations.map(({ title, url }) => `- [${title}](${url})`);
  const blocks = [
    `# ${rule.id}`,
    `${rule.code} · ${rule.group} · ${rule.severity}`,
    rule.summary,
    '## Why',
    rule.rationale,
    '## What to change',
    rule.remedy,
    inLibraries.join('\n'),
    ...example('Reported', rule.examples?.bad[0]),
    ...example('Not reported', rule.examples?.good[0]),
    '## Source',
    sources.join('\n') || 'Our judgement.',
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** Markdown tables of the rules by group, linked to their pages beside it. */
export function ruleIndex(rules: readonly RuleInfo[]): string {
  const sections = RULE_GROUPS.map((group) => {
    const rows = rules
      .filter((rule) => rule.group === group)
      .map(
        ({ id, code, severity, summary }) =>
          `| [${id}](${id}.md) | ${code} | ${severity} | ${summary.replaceAll('|', '\\|')} |`,
      );
    return [
      `## ${GROUP_TITLES[group]}`,
      '',
      '| Rule | Code | Level | Reports |',
      '|---|---|---|---|',
      ...rows,
    ].join('\n');
  });
  const intro =
    '`error` breaks the spec or a named host, `warning` very likely hurts a model, and `info` is advice. The level shown is the gravest that the rule gives.';
  return `${['# Rules', intro, ...sections].join('\n\n')}\n`;
}

/** Examples of oversized things are cut, and invisible characters are spelt out. */
function example(title: string, value: Json | undefined): string[] {
  if (value === undefined) return [];
  const shorten = (_key: string, item: unknown): unknown => {
    if (typeof item === 'string' && item.length > LONG_STRING)
      return `${item.slice(0, 80)}… (${item.length} characters)`;
    return Array.isArray(item) && item.length > LONG_LIST ? [item[0], `… (${item.length} entries)`] : item;
  };
  const lines = JSON.stringify(value, shorten, 2).split('\n').map(printable);
  return [`## ${title}`, ['```json', ...lines, '```'].join('\n')];
}
