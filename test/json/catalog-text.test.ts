import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogKind } from '../../server/src/jobs/file-kinds/catalog.ts';
import { CatalogText } from '../../server/src/locate/json/catalog-text.ts';
import { placeInCatalogText } from '../../server/src/locate/json/place.ts';
import { JsoncFile } from '../../server/src/locate/jsonc.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { applyEdits, layouts, write } from './support.ts';

const tool = (name) => ({
  name,
  description: 'Reads a "label" [by id], {or not}, \\',
  inputSchema: { properties: { name: { type: 'string' }, ids: { type: 'array', items: { enum: [1, 2] } } } },
});
const tools = ['first', 'second', 'third', 'last'].map(tool);
const wrappers = [
  tools,
  { tools },
  { jsonrpc: '2.0', id: 1, result: { tools } },
  {
    _meta: { tools: [1] },
    instructions: '"tools": [',
    tools,
    prompts: [{ name: 'p', description: 'Asks.' }],
  },
];
const read = (text) => new CatalogText(new Lines('tools.json', text));
const open = () => catalogKind.open({ root: '', config: {} });
const shown = (text, { location }) => {
  const { start, end } = new Lines('', text).span(location);
  return text.slice(start, end);
};

test('every wrapper and layout gives the same tools, with findings and edits in the right place', () => {
  const operations = [{ op: 'set', pointer: '/tools/2/name', value: 'renamed' }];
  const findings = [
    { pointer: '/tools/2/name', patches: [{ operations }] },
    {
      pointer: '/tools/2/inputSchema/properties/ids/items/enum/1',
      patches: [{ operations: [{ op: 'remove', pointer: '/tools/0' }] }],
    },
    { pointer: '/tools/2/inputSchema/properties/name/description' },
    { pointer: '/tools/2/inputSchema/properties/name/type', anchor: 'key' },
    { pointer: '/tools/3/annotations' },
  ];
  fc.assert(
    fc.property(fc.constantFrom(...wrappers), layouts, (wrapper, layout) => {
      const text = write(wrapper, layout);
      expect(read(text)).toMatchObject({ faults: [], catalog: { tools } });
      const placed = placeInCatalogText('tools.json', text, findings);
      expect(placed.map((finding) => shown(text, finding))).toEqual([
        '"third"',
        '2',
        '"name"',
        '"type"',
        '"last"',
      ]);
      const namesAfter = ({ patches: [{ edits }] }) =>
        read(applyEdits(new Lines('tools.json', text), edits)).catalog.tools.map(({ name }) => name);
      expect(namesAfter(placed[0])).toEqual(['first', 'second', 'renamed', 'last']);
      expect(namesAfter(placed[1])).toEqual(['second', 'third', 'last']);
    }),
  );
});

test('what follows the tools is found too', () => {
  const text = JSON.stringify(wrappers[3], null, 2);
  const [finding] = placeInCatalogText('tools.json', text, [{ pointer: '/prompts/0/description' }]);
  expect(shown(text, finding)).toBe('"Asks."');
});

test('of repeated keys the last counts', () => {
  const { catalog } = read('{"tools": [{"name": "a"}], "tools": [{"name": "b", "name": "c"}]}');
  expect(catalog.tools).toEqual([{ name: 'c' }]);
});

test('text is refused exactly when a JSON parser refuses it', () => {
  const text = JSON.stringify({ tools: tools.slice(0, 2) });
  for (let at = 0; at < text.length; at++) {
    for (const slip of ['', '"', '{', '}', '[', ']', ':', '1']) {
      const broken = text.slice(0, at) + slip + text.slice(at + 1);
      const isSound = new JsoncFile('', broken).faults.length === 0;
      expect(
        read(broken).faults.every(({ message }) => !message.includes('JSON')),
        broken,
      ).toBe(isSound);
    }
  }
});

test.each([0, 2])('no slip in one tool hides the others or sets off a storm (indent %i)', (indent) => {
  const text = JSON.stringify({ tools }, null, indent);
  const start = text.indexOf('"second"');
  const end = text.lastIndexOf('}', text.indexOf('"third"'));
  const names = (findings) => findings.map(({ tool, rule }) => `${tool} ${rule}`);
  const ownFindings = (findings) => names(findings.filter(({ rule }) => rule === 'root-not-object'));
  const lint = open();
  const clean = lint(new Lines('', text)).findings;
  for (let at = start; at <= end; at++) {
    const slips = ['"', '{', '}', '[', ']', ',', '"na', '/'].map(
      (slip) => text.slice(0, at) + slip + text.slice(at),
    );
    for (const broken of [...slips, text.slice(0, at) + text.slice(at + 1)]) {
      if (/ /.test(text[at]) || read(broken).faults.length === 0) continue;
      const { findings } = lint(new Lines('', broken));
      expect(ownFindings(findings), broken).toEqual(
        expect.arrayContaining(ownFindings(clean).toSpliced(1, 1)),
      );
      expect(
        findings.filter(({ rule }) => rule === 'unreadable-file'),
        broken,
      ).toHaveLength(1);
      const errors = names(
        findings.filter(({ severity, rule }) => severity === 'error' && rule !== 'unreadable-file'),
      );
      expect(
        errors.filter((name) => !names(clean).includes(name)),
        broken,
      ).toEqual([]);
    }
  }
});

test('an edit leaves the other tools as they were parsed', () => {
  const before = read(JSON.stringify({ tools }));
  const start = before.lines.text.indexOf('second');
  const unchanged = { head: start, tail: before.lines.text.length - start };
  const lines = before.lines.replace({ start, end: start }, 'x');
  for (const after of [new CatalogText(lines, before, unchanged), new CatalogText(lines, before)]) {
    const kept = after.catalog.tools.map((value, index) => value === before.catalog.tools[index]);
    expect(kept).toEqual([true, false, true, true]);
  }
});

test('after any run of edits the findings are those of a fresh read', () => {
  const typed = fc.constantFrom(
    '',
    'x',
    '"',
    '\\',
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    '\n',
    '//',
    '/*',
    '*/',
    `${JSON.stringify(tool('new'))},`,
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 5, 200), typed, fc.boolean()), {
    minLength: 1,
    maxLength: 6,
  });
  fc.assert(
    fc.property(fc.constantFrom(...wrappers), layouts, edits, (wrapper, layout, steps) => {
      const lint = open();
      let lines = new Lines('tools.json', write(wrapper, layout));
      lint(lines);
      const type = (start, end, text) => {
        const unchanged = { head: start, tail: lines.text.length - end };
        lines = lines.replace({ start, end }, text);
        expect(lint(lines, unchanged).findings).toEqual(open()(new Lines(lines.file, lines.text)).findings);
      };
      for (const [at, length, text, undo] of steps) {
        const start = at % (lines.text.length + 1);
        const old = lines.text.slice(start, start + length);
        type(start, start + old.length, text);
        if (undo) type(start, start + text.length, old);
      }
    }),
    { numRuns: 100 },
  );
});
