import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SEVERITIES } from '../../server/src/formats/names.ts';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { CATALOG_RULES } from '../../server/src/lint/rules/index.ts';
import { projectRoot } from '../support/cli.ts';

const asCatalog = (example) => (Array.isArray(example?.tools) ? example : { tools: [example] });

test.each(['id', 'code'])('no two rules share their %s', (field) => {
  const values = CATALOG_RULES.map((rule) => rule[field]);
  expect(values.filter((value, index) => values.indexOf(value) !== index)).toEqual([]);
});

describe.each(CATALOG_RULES.map((rule) => [rule.id, rule] as const))('%s', (id, rule) => {
  const lint = (example) => lintCatalog(asCatalog(example), { rules: [rule] });

  test('has a file of its name, a code and examples', () => {
    expect(existsSync(join(projectRoot, 'server/src/lint/rules', rule.group, `${id}.ts`))).toBe(true);
    expect(rule.code).toMatch(/^AX\d{4}$/);
    expect(rule.examples.bad).not.toEqual([]);
    expect(rule.examples.good).not.toEqual([]);
  });

  test('reports each bad example, no more gravely than it says', () => {
    for (const example of rule.examples.bad) {
      const findings = lint(example);
      expect(findings, JSON.stringify(example)).not.toEqual([]);
      for (const { severity } of findings) {
        expect(SEVERITIES.indexOf(severity)).toBeGreaterThanOrEqual(SEVERITIES.indexOf(rule.severity));
      }
    }
  });

  test('leaves each good example alone', () => {
    for (const example of rule.examples.good) expect(lint(example), JSON.stringify(example)).toEqual([]);
  });
});
