import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../server/src/formats/errors.ts';
import { MAX_BYTES, MAX_TOOLS } from '../../server/src/formats/limits.ts';
import { diff } from '../../server/src/jobs/diff.ts';
import { lintFiles } from '../../server/src/jobs/lint-files.ts';
import { setInConfig } from '../../server/src/workspace/config-edit.ts';
import { tool } from '../baseline/support.ts';
import { cliPath, workspace } from '../support/cli.ts';
import { INPUTS, WORDS } from './inputs.ts';

const FOLDER = 'Café (old) [1] {a,b}';
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const crlf = (text) => text.replaceAll('\n', '\r\n');

const marked = (text) => `\uFEFF${text}`;

const UTF_16 = {
  "PowerShell's UTF-16": (text) => utf16(crlf(text)),
  'big-endian UTF-16': (text) => utf16(text).swap16(),
};
const LAYOUTS = {
  'a byte order mark': marked,
  CRLF: crlf,
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n  \n')}`,
  'no last line break': (text) => text.trimEnd(),
};
const HAND_EDITS = {
  comments: (text) => `// Ours\n${text.replace('{', '{ /* "a": [ */')}// The end`,
  'trailing commas': (text) => text.replace(/(?<=[^\s[{])(?=\n *[}\]])|(?<=\})(?=\}$)/gm, ','),
};

const ALL = Object.keys(INPUTS);
const TRACE = 'run.trace.jsonl';
const except = (...files) => ALL.filter((file) => !files.includes(file));
/** The others are no JSON, or are written only by MCP Assay, a line at a time. */
const EDITED_JSON = except('.env', 'cassette.jsonl', TRACE);
const formatOf = (file) => /mcp-assay\.[\w-]+(?=\/1)/.exec(INPUTS[file].text)?.[0];

const rootWith = (file, content) => join(workspace({ [join(FOLDER, file)]: content }), FOLDER);
// Through text, as a matcher takes a member called "constructor" for the object's class.
const resultIn = async (root, file) => JSON.stringify(await INPUTS[file].read(root, file));

async function refusalIn(root, file) {
  const error = await INPUTS[file].read(root, file).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(file);
  return error.message;
}
const refusalOf = (file, change) => refusalIn(rootWith(file, change(INPUTS[file].text)), file);

test.each(ALL)('%s gives the same result however and wherever it was saved', async (file) => {
  const { text } = INPUTS[file];
  const clean = await resultIn(workspace({ [file]: text }), file);
  expect(clean).toMatch(/constructor|Café|café/);
  const forms = { ...LAYOUTS, ...(file !== TRACE && UTF_16), ...(EDITED_JSON.includes(file) && HAND_EDITS) };
  const results = {};
  for (const [name, save] of Object.entries(forms))
    results[name] = await resultIn(rootWith(file, save(text)), file);
  expect(results).toEqual(Object.fromEntries(Object.keys(forms).map((name) => [name, clean])));
});

test('a trace is streamed, so it must be UTF-8', async () => {
  expect(await refusalOf(TRACE, utf16)).toContain('not UTF-8');
});

test.each(ALL)('%s is refused if it is a binary or a folder', async (file) => {
  expect(await refusalOf(file, () => Buffer.from('PK\x03\x04\0\0\xff', 'latin1'))).toMatch(
    /not UTF-8|not a trace/,
  );
  const root = workspace();
  mkdirSync(join(root, file), { recursive: true });
  expect(await refusalIn(root, file)).toMatch(/it is a folder|holds no/);
});

test.each(except(TRACE))('%s is refused in an older encoding, and past the limit on size', async (file) => {
  const line = INPUTS[file].text.split('é')[0].split('\n').length;
  const latin1 = (text) => Buffer.from(text.replaceAll(WORDS, 'Café'), 'latin1');
  expect(await refusalOf(file, latin1)).toMatch(new RegExp(`:${line}:\\d+: it is not UTF-8`));
  const root = rootWith(file, '');
  truncateSync(join(root, file), MAX_BYTES + 1);
  expect(await refusalIn(root, file)).toContain('over the limit of 64 MB');
});

test.each(EDITED_JSON)('%s is refused with the place and cause of its damage', async (file) => {
  const nested = (depth) => (text) => text.replace('{', `{"x": ${'['.repeat(depth)}${']'.repeat(depth)},`);
  for (const [damage, words] of [
    [(text) => text.slice(0, text.lastIndexOf('"')), /:\d+:\d+: .*cut off/],
    [(text) => text.replace('\n', '\n<<<<<<< HEAD\n'), /:2:1: A merge conflict/],
    [() => '<!doctype html>\n<p>Not found</p>', /:1:1: Not valid JSON/],
    [() => '42', /object|format|catalog|overlay/],
    [nested(201), /nested deeper than the limit of 200/],
    [nested(20_000), /nested deeper than the limit of 200/],
  ])
    expect(await refusalOf(file, damage)).toMatch(words);
});

// The first three then declare nothing, and a trace may be cut off before its first byte.
test.each(except('.env', '.mcp.json', '.vscode/mcp.json', TRACE))(
  '%s is refused if it is empty',
  async (file) => {
    expect(await refusalOf(file, () => '')).toContain('empty');
  },
);

test.each(ALL.filter(formatOf))('%s is refused by name in a newer format', async (file) => {
  const format = formatOf(file);
  expect(await refusalOf(file, (text) => text.replace(`${format}/1`, `${format}/2`))).toContain(
    `"${format}/2". This version reads ${format}/1. Update MCP Assay.`,
  );
});

test.each(['mcp-assay.json', 'mcp-eval.manifest.json'])(
  '%s is refused by name in a newer version',
  async (file) => {
    const newer = (text) => text.replace('"version": 1', '"novelty": true, "version": 2');
    expect(await refusalOf(file, newer)).toMatch(/version 2.*version 1/);
  },
);

test('the standard input is read as a file is', () => {
  const cwd = workspace();
  const report = (input) =>
    spawnSync(process.execPath, [cliPath, 'report', '-'], { cwd, input, encoding: 'utf8' });
  expect(report(utf16(INPUTS['findings.json'].text)).stdout).toContain(WORDS);
  expect(report(Buffer.alloc(MAX_BYTES + 1)).stderr).toContain('over the limit of 64 MB');
});

test('a catalog past the limit on tools is refused', async () => {
  const root = workspace({ 'tools.json': JSON.stringify(Array(MAX_TOOLS + 1).fill({ name: 'a' })) });
  const refusal = 'tools.json lists more tools than the limit of 20,000.';
  await expect(lintFiles({ root, files: ['tools.json'] })).rejects.toThrow(refusal);
  await expect(diff({ root, before: 'tools.json', after: 'tools.json' })).rejects.toThrow(refusal);
});

test.each(Object.entries({ 'its byte order mark': marked, ...UTF_16 }))(
  'a file that is edited keeps %s',
  async (_, save) => {
    const catalog = (required) => {
      const { inputSchema, ...rest } = tool('lend_book', { description: WORDS });
      return JSON.stringify([{ ...rest, inputSchema: { ...inputSchema, required } }]);
    };
    const root = workspace({
      'tools.json': save(catalog(['title', 'title'])),
      'mcp-assay.json': save('{ "hosts": [] }'),
    });
    await setInConfig(root, ['hosts'], ['vscode']);
    await lintFiles({ root, files: ['tools.json'], fix: true });
    expect(readFileSync(join(root, 'tools.json'))).toEqual(Buffer.from(save(catalog(['title']))));
    expect(readFileSync(join(root, 'mcp-assay.json'))).toEqual(Buffer.from(save('{ "hosts": ["vscode"] }')));
  },
);
