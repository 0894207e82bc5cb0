import { expect, test } from 'vitest';
import { CatalogLinter } from '../../server/src/lint/engine.ts';
import { findings, messages, patchedTo, tool, warns } from './text-support.ts';

test("a docstring's entry, or a referenced definition, describes a parameter", () => {
  const required = ['ref'];
  const documented = tool('a', 'Close it.\n\nArgs:\n    ref: Key of the issue.', { ref: {} }, { required });
  const inputSchema = {
    properties: { ref: { $ref: '#/$defs/Key' } },
    required,
    $defs: { Key: { description: 'An issue key.' } },
  };
  for (const id of ['undescribed-required-parameter', 'unexplained-required-parameter']) {
    expect(findings(id, [documented, { name: 'b', inputSchema }])).toEqual([]);
  }
});

test('a missing description gets a cursor and no filler', () => {
  const [{ patches }] = findings(
    'undescribed-required-parameter',
    tool('a', 'A.', { constructor: {} }, { required: ['constructor'] }),
  );
  const pointer = '/tools/0/inputSchema/properties/constructor/description';
  expect(patches).toMatchObject([{ cursor: pointer, operations: [{ pointer, value: '' }] }]);
});

test.each([
  [{ timeout: { type: 'integer' } }, true],
  [{ search_radius: { type: 'number', description: 'How far to look.' } }, true],
  [{ timeoutMs: { type: 'integer' } }, false],
  [{ delay: { type: 'number', description: 'Pause (ms).' } }, false],
  [{ radius: { type: 'number' }, units: { type: 'string' } }, false],
  [{ timeout: { type: 'string' } }, false],
])('%j lacks a unit: %s', (properties, expected) => {
  expect(warns('unstated-unit', tool('a', 'A.', properties))).toBe(expected);
});

test.each([
  ['Valid values: low, medium, high.', ['low', 'medium', 'high']],
  ["Options: 'md' (default), 'html', or 'text'.", ['md', 'html', 'text']],
  ["A language, e.g. 'en' or 'de'.", undefined],
  ['Comma-separated. Allowed values: a, b.', undefined],
])('"%s" becomes the enum %j', (description, values) => {
  const [finding] = findings(
    'choices-without-enum',
    tool('a', 'A.', { value: { type: 'string', description } }),
  );
  expect(finding?.patches[0].operations[0]['value']).toEqual(values);
});

test.each([
  ['Fetch the details of an order by id.', 'load_order', true],
  ['Get the details of an archived order by id.', 'get_archived_order', false],
  ['Get the details of an invoice by id.', 'get_bill', false],
  ['Get the details of an order by id, faster than get_order.', 'load_order', false],
])('"%s" on %s is confusable with its sibling: %s', (description, name, expected) => {
  const tools = [
    tool('get_order', 'Get the details of an order by id.'),
    tool('ping', 'Check the link.'),
    tool(name, description),
  ];
  expect(findings('confusable-siblings', tools).length).toBe(expected ? 2 : 0);
});

test('a thousand copies get one finding each', () => {
  const tools = Array.from({ length: 1000 }, (_, index) => tool(`get_${index}`, 'Get a record.'));
  expect(findings('copied-tool-description', tools)).toHaveLength(1000);
});

test('only definitions that no chain of references reaches are removed', () => {
  const $defs = {
    A: { items: { $ref: '#/$defs/B/properties/x' } },
    B: { properties: { x: {} } },
    Loop: { $ref: '#/$defs/Loop' },
  };
  const inputSchema = { properties: { a: { $ref: '#/$defs/A' } }, $defs };
  expect(findings('unused-definitions', { name: 'a', inputSchema })[0].patches).toMatchObject([
    { safety: 'safe', operations: [{ op: 'remove', pointer: '/tools/0/inputSchema/$defs/Loop' }] },
  ]);
  const withExtension = { ...inputSchema, 'x-view': { $ref: '#/$defs/Loop' } };
  expect(findings('unused-definitions', { name: 'a', inputSchema: withExtension })).toEqual([]);
});

test.each([
  [
    'List orders.\n\nArgs:\n    ctx: The request context.\n    status: Which.',
    'List orders.\n\nArgs:\n    status: Which.',
  ],
  ['List orders.\nError Responses:\n400: Bad request\n404: Not found', 'List orders.'],
  ['List orders. TODO: add paging. Newest first.', 'List orders. Newest first.'],
])('leftovers are cut from %j', (description, mended) => {
  expect(patchedTo('generator-leftover', tool('a', description))).toBe(mended);
});

test('a template that was not filled in is a warning, and talk of one is not', () => {
  expect(warns('generator-leftover', tool('a', 'Returns up to undefined orders.'))).toBe(true);
  expect(messages('generator-leftover', tool('a', 'Shows objects as [object Object].'))).toEqual([]);
});

test('the margin goes and the nesting stays', () => {
  const description = '\n        List orders.\n\n        Args:\n            status: Which.\n        ';
  expect(patchedTo('indented-description', tool('a', description))).toBe(
    'List orders.\n\nArgs:\n    status: Which.',
  );
});

test('a finding that depends on a sibling follows edits to that sibling', () => {
  const linter = new CatalogLinter();
  const caller = tool('place_order', 'Place an order. Call list_products first.');
  const rulesWith = (name) =>
    linter.lint({ tools: [caller, tool(name, 'What is in stock.')] }).map(({ rule }) => rule);
  expect(rulesWith('list_products')).not.toContain('unknown-tool-mention');
  expect(rulesWith('list_goods')).toContain('unknown-tool-mention');
  expect(rulesWith('list_products')).not.toContain('unknown-tool-mention');
});
