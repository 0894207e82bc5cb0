import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../server/src/formats/errors.ts';
import { toPointer } from '../../server/src/formats/json.ts';
import { atPointer } from '../../server/src/probe/manifest/expect.ts';
import { ManifestFile } from '../../server/src/probe/manifest/load.ts';
import { fillIn } from '../../server/src/probe/manifest/variables.ts';
import { manifestOf } from './support.ts';

const read = (manifest) =>
  new ManifestFile(
    'm.json',
    typeof manifest === 'string' ? manifest : JSON.stringify(manifest, null, 2),
    '.',
  );
const call = { tool: 'get_tide', arguments: {} };
const pages = { probe: 'pagination', max_pages: 1 };
const expecting = (expectation) => ({ probe: 'instruction-fidelity', ...call, expect: expectation });
const step = (more = {}) => ({ ...call, expect: { outcome: 'ok' }, ...more });
const sandboxes = { scratch: { description: 'Thrown away.' } };

test.each([
  [{ ...pages, max_page: 1 }, 'm.json:14:7: Unknown key "max_page".'],
  [{ ...pages, max_pages: 0 }, /^m.json:13:20: .*max_pages.*1/],
  [{ probe: 'paging' }, /^m.json:12:16: .*'pagination'/],
  [{ ...pages, id: '1st' }, /must be a letter/],
  [{ ...pages, access: 'mutating', sandbox: 'scratch' }, 'A "pagination" case must be "read_only".'],
  [{ probe: 'contention', ...call, access: 'mutating' }, 'must name a "sandbox"'],
  [{ probe: 'contention', ...call, access: 'mutating', sandbox: 'scrach' }, 'Did you mean "scratch"?'],
  [{ probe: 'contention', ...call, sandbox: 'scratch' }, 'A read_only case may name only'],
  [{ probe: 'contention', ...call, arguments: [] }, /arguments/],
  [{ probe: 'token-cost', max_total_tokens: 1, max_tool_tokens: 2 }, 'must not be above'],
  [{ probe: 'protocol-negotiation', bogus_version: '2025-06-18' }, "the probe's own version"],
  [expecting({ outcome: 'ok', error_code: 1 }), '"error_code" needs the outcome "error".'],
  [expecting({ outcome: 'error', equals: { a: 1 } }), '"equals" needs the outcome "ok".'],
  [expecting({ outcome: 'ok', required_result_paths: ['content'] }), 'must be a JSON pointer'],
  [expecting({ outcome: 'ok', equals_paths: { content: 1 } }), 'must be a JSON pointer'],
  [expecting({ outcome: 'ok', required_result_fields: ['a', 'a'] }), 'has this entry twice'],
  [expecting({ outcome: 'ok', text_matches: '(' }), 'Not a regular expression'],
  [
    {
      probe: 'workflow',
      repetitions: 1,
      steps: [step({ arguments: { id: '${id}' } }), step({ capture: { id: '/id' } })],
    },
    '${id} is used before',
  ],
])('%j is refused', (probe, message) => {
  expect(() => read(manifestOf([probe], { sandboxes }))).toThrow(message);
});

test('each fault gets a line, and a later version is refused by name', () => {
  const twins = manifestOf([pages, pages, pages].map((each) => ({ ...each, id: 'twin' })));
  expect(() => read(twins)).toThrow(/^m.json:11:13: The id "twin" is used twice.\nm.json:17:13: /);
  expect(() => read({ version: 2, cases: [] })).toThrow('m.json:2:14: This manifest has version 2');
});

test("the nulls and empty lists that mcpeval's own drafts hold are accepted", () => {
  const probes = [
    {
      ...expecting({ outcome: 'error', required_result_fields: [], equals: {}, error_code: null }),
      sandbox: null,
    },
    { probe: 'token-cost', max_total_tokens: 1, max_tool_tokens: null },
    {
      probe: 'resource-subscription',
      uri: 'a://b',
      trigger_tool: null,
      trigger_arguments: null,
      max_wait_seconds: 1,
    },
  ];
  expect(read(manifestOf(probes, { $schema: 'x', sandboxes: {} })).manifest.probes).toHaveLength(3);
});

test('comments, trailing commas and line endings change neither the cases nor the hash', () => {
  const clean =
    '{"version": 1, "probes": [{"id": "a", "probe": "contention", "access": "read_only", "tool": "t", "arguments": {"__proto__": 1}}]}';
  const saved = read(`// Ours\r\n${clean.replace('}]', '},\r\n]')}`);
  expect(saved.sha256).toBe(read(clean).sha256);
  expect(JSON.stringify(saved.manifest.probes[0].arguments)).toBe('{"__proto__":1}');
});

test('any value in any field gives a manifest or an error with a place', () => {
  const base = { ...expecting({ outcome: 'ok' }), id: 'a', access: 'read_only' };
  const fields = [
    ...Object.keys(base),
    'sandbox',
    'equals_paths',
    'range_paths',
    'matches_paths',
    'text_matches',
  ];
  fc.assert(
    fc.property(fc.constantFrom(...fields), fc.jsonValue(), (field, value) => {
      const probe = field.includes('_')
        ? { ...base, expect: { outcome: 'ok', [field]: value } }
        : { ...base, [field]: value };
      try {
        expect(read({ version: 1, probes: [probe] }).manifest.probes).toHaveLength(1);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^m\.json:\d+:\d+: /);
      }
    }),
  );
});

test('a pointer finds any key, and a captured value is passed on unchanged', () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), (key, value) => {
      const captured = atPointer({ list: [{ [key]: value }] }, toPointer(['list', 0, key]));
      expect(fillIn({ [key]: ['${it}'] }, new Map([['it', captured]]))).toEqual({ [key]: [value] });
    }),
  );
});
