import fc from 'fast-check';
import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { Redactor } from '../../server/src/jobs/redactor.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { withoutCiCommands } from '../../server/src/report/printable.ts';
import { reportText } from '../../server/src/report/summary-text.ts';

const render = (findings, source = '', all = false) =>
  withoutCiCommands(
    reportText(
      { files: ['tools.json'], tools: 2, findings, suppressed: 0 },
      { colors: picocolors.createColors(false), width: 80, all, sourceOf: (file) => new Lines(file, source) },
    ),
  );
const finding = (more) => ({
  rule: 'a-rule',
  severity: 'warning',
  message: 'Something is off.',
  pointer: '/tools/0',
  ...more,
});
const at = (line, column, end_column) => ({ file: 'tools.json', line, column, end_line: line, end_column });

test('errors come first, with a code frame, and repeats are grouped', () => {
  const source = '[\n\t{ "name": "read gauge" }\n]';
  const findings = [
    finding({ tool: 'first' }),
    finding({ tool: 'second' }),
    finding({
      rule: 'bad-name',
      severity: 'error',
      message: 'The name has a space.',
      remedy: 'Use "_".',
      location: at(2, 12, 24),
    }),
  ];
  expect(render(findings, source)).toBe(`error  bad-name  tools.json:2:12
  The name has a space.
  2 │ { "name": "read gauge" }
    │           ^^^^^^^^^^^^
  Change: Use "_".

warning  a-rule
  first: Something is off.
  1 more place, in second

1 error, 2 warnings in tools.json (2 tools).
"mcp-assay explain RULE" tells more.
`);
});

test('a place far along a minified line is shown with its surroundings', () => {
  const [, , line, underline] = render(
    [finding({ location: at(1, 5001, 5007) })],
    `${'x'.repeat(5000)}TARGET${'y'.repeat(5000)}`,
  ).split('\n');
  expect(line.length).toBeLessThanOrEqual(80);
  expect(line.indexOf('TARGET')).toBe(underline.indexOf('^^^^^^'));
});

test('any number of findings fits two screens, and --all shows each', () => {
  const findings = Array.from({ length: 500 }, (_, n) =>
    finding({ rule: `rule-${n % 100}`, message: `Fault number ${n}.` }),
  );
  expect(render(findings).split('\n').length).toBeLessThanOrEqual(72);
  expect(render(findings)).toMatch(/\d+ more findings not shown/);
  expect(render(findings, '', true).match(/Fault number/g)).toHaveLength(500);
});

test('a finding that is shortened to one line keeps its place', () => {
  const findings = Array.from({ length: 30 }, (_, n) =>
    finding({ rule: `rule-${n}`, location: at(n + 1, 1, 2) }),
  );
  expect(render(findings)).toMatch(/^\w+ {2}rule-20 {2}\S+:21:1 {2}\S/m);
});

test("a server's text cannot steer the terminal or a CI runner", () => {
  const hostile = fc.string({
    unit: fc.constantFrom('\x1b[2J', '\r', '\n', '\x9b', '\u202e', '::error::x', '##[error]', ' ', 'word'),
  });
  fc.assert(
    fc.property(hostile, (text) => {
      const shown = render(
        [
          finding({
            tool: text,
            message: text,
            remedy: text,
            evidence: [{ kind: 'stderr', text }],
            location: at(1, 1, 9),
          }),
        ],
        text,
      );
      expect(shown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]|##\[/u);
      expect(shown).not.toMatch(/^\s*::/m);
    }),
  );
});

test('a secret is masked as it is, in JSON, in a URL and when cut short', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (tail) => {
      const secret = `sk-4f9a7c2e1b${tail}-end`;
      const redactor = new Redactor();
      redactor.add(secret);
      const value = {
        [secret]: [
          `a ${secret} b`,
          JSON.stringify(JSON.stringify(secret)),
          encodeURIComponent(secret),
          `${secret.slice(0, 10)}…`,
        ],
      };
      expect(redactor.redact(value)).toEqual({
        '[secret]': ['a [secret] b', '"\\"[secret]\\""', '[secret]', '[secret]…'],
      });
    }),
  );
});

test("a tool's call and answer are shown without their envelopes, even if cut short", () => {
  const sent = '{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"peel","arguments":{"n":1}}}';
  const got = `{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":"${'No luck. '.repeat(9)}See /srv/app …`;
  const evidence = [
    { kind: 'sent', text: sent },
    { kind: 'received', text: got },
  ];
  const shown = render([finding({ tool: 'peel', evidence })]);
  expect(shown).toContain('sent   │ peel {"n":1}');
  expect(shown).toMatch(/got {4}│ "No luck\..*\n.*See \/srv\/app/);
  expect(render([finding({ tool: 'peel', evidence })], '', true)).toContain(sent);
  expect(render([finding({ evidence })])).toContain('"jsonrpc"');
});
