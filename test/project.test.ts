import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { GENERATED_FOLDERS, generatedFiles } from '../scripts/generated.ts';
import { projectRoot } from './support/cli.ts';

const read = (file) => readFileSync(join(projectRoot, file), 'utf8');
const find = (patterns) => globSync(patterns, { cwd: projectRoot, ignore: '**/node_modules/**' });
const generated = generatedFiles();

test('the rule pages and schemas are what "npm run generate" writes', () => {
  expect(find(GENERATED_FOLDERS).sort()).toEqual([...generated.keys()].sort());
  expect([...generated].filter(([file, text]) => read(file) !== text).map(([file]) => file)).toEqual([]);
});

const fieldsOf = (schema) =>
  typeof schema === 'object' && schema !== null
    ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(fieldsOf)]
    : [];
const scoresIn = (name) =>
  fieldsOf(JSON.parse(generated.get(`schemas/${name}.schema.json`))).filter((field) =>
    /score|weight|threshold|coverage|readiness/.test(field),
  );

test('only the probe report holds a score', () => {
  expect(['findings', 'claims', 'baseline', 'baseline-diff', 'run-report'].flatMap(scoresIn)).toEqual([]);
  expect(scoresIn('probe-report')).toContain('score');
});

test('the lockfile names no registry, so that it installs from any', () => {
  const packages = Object.values(JSON.parse(read('package-lock.json')).packages);
  expect(packages.filter(({ resolved }) => resolved)).toEqual([]);
});

test('every link between the docs leads to a file', () => {
  const links = find(['*.md', '{docs,examples,media}/**/*.md']).flatMap((page) =>
    [
      ...read(page)
        .replace(/```[^]*?```|`[^`\n]*`/g, '')
        .matchAll(/\]\((?![a-z]+:|#)([^)#\s]+)/g),
    ].map(([, link]) => join(dirname(page), link)),
  );
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter((link) => !existsSync(join(projectRoot, link)))).toEqual([]);
});
