import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatches } from '../../server/src/locate/apply-edits.ts';
import { placeInSource } from '../../server/src/locate/source/place.ts';
import { Project } from '../../server/src/locate/source/project.ts';
import { SourceMap } from '../../server/src/locate/source/source-map.ts';
import { plainText } from '../../server/src/locate/source/wording.ts';
import { workspace } from '../support/cli.ts';
import { patchAt, pointerOf, string, tool } from './support.ts';

const OLD = 'Old words here';
const awkward = fc.constantFrom(
  ...'\'"`\\$\n\r\t{}%,=# \0\u2028\u200b\ufeffé😀\u{e0041}',
  '${',
  '"""',
  "'''",
  '\\n',
  '\r\n',
);
const anyText = fc.oneof(
  fc.string({ unit: awkward, maxLength: 8 }),
  fc.string({ unit: 'grapheme', maxLength: 8 }),
);
const newText = fc
  .tuple(fc.constantFrom('', 'Old ', OLD), anyText, fc.constantFrom('', ' here'))
  .map((parts) => parts.join(''));

async function mapOf(file, text, description, pointer) {
  const project = new Project([{ file, text, generated: false }]);
  const served =
    pointer === '0/description'
      ? tool('ping', description)
      : tool('ping', 'Ping.', { host: string(description) });
  return SourceMap.load({ tools: [served] }, project, { entry: file });
}

async function patch(file, code, value, pointer = '0/description') {
  const map = await mapOf(file, code, OLD, pointer);
  const [{ patches }] = placeInSource(map, [patchAt(pointer, { value })], []);
  expect(patches[0].edits, JSON.stringify(value)).toBeDefined();
  return applyPatches(map.project.module(file).lines, patches).text;
}

test.each([
  `'${OLD}'`,
  `"${OLD}"`,
  `\`${OLD}\``,
  `'Old ' +\n"words" + \` here\``,
  `['Old', 'words here'].join(' ')`,
])('JavaScript evaluates %s, once patched, to the new text', (literal) =>
  fc.assert(
    fc.asyncProperty(newText, fc.constantFrom('\n', '\r\n'), async (text, lineBreak) => {
      const code = await patch('a.js', `${lineBreak}server.tool('ping', ${literal}, 0);`, text);
      expect(runInNewContext(code, { server: { tool: (_, description) => description } })).toBe(text);
    }),
    { numRuns: 150 },
  ),
);

const PYTHON = [
  `"${OLD}"`,
  `'${OLD}'`,
  `"""${OLD}"""`,
  `'''\\\n${OLD}'''`,
  `r"${OLD}"`,
  `r"""${OLD}"""`,
  `f"${OLD}"`,
  `rf'${OLD}'`,
  `("Old "\n 'words here')`,
];
const GO = [`"${OLD}"`, `\`${OLD}\``, `"Old " +\n\`words here\``];
const python = (literal) => `Tool(name="ping", description=${literal}, inputSchema={})\n`;
const go = (literal) => `var _ = add(Tool{Name: "ping", Description: ${literal}})\n`;
const goTag = `func init() { mcp.AddTool(&Tool{Name: "ping", Description: "Ping."}, func(in struct { Host string \`json:"host" jsonschema:"${OLD}"\` }) {}) }\n`;
const samples = fc.sample(newText, 60);

const STYLES = [
  ...PYTHON.map((literal) => ['a.py', python(literal), '0/description']),
  ...GO.map((literal) => ['a.go', go(literal), '0/description']),
  ['a.go', goTag, '0.host/description'],
];

test.each(STYLES)('%s: %s reads back as the new text', async (file, code, pointer) => {
  for (const text of samples) {
    const map = await mapOf(file, await patch(file, code, text, pointer), text, pointer);
    expect(plainText(map.reach(pointerOf(pointer)).spot.wording)).toBe(text);
  }
});

const has = (program, argument) => spawnSync(program, [argument]).status === 0;
const patchedAll = async (file) => {
  const pieces = [];
  for (const [, code, pointer] of STYLES.filter(([name]) => name === file)) {
    for (const text of samples) pieces.push({ text, code: await patch(file, code, text, pointer) });
  }
  return pieces;
};

function expectPrinted(pieces, command, file, code) {
  const folder = workspace();
  writeFileSync(join(folder, file), code);
  const { stdout, stderr } = spawnSync(command[0], [...command.slice(1), file], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  expect(
    stdout
      .trim()
      .split(/\r?\n/)
      .map((line) => JSON.parse(line)),
  ).toEqual(pieces.map(({ text }) => text));
}

test.runIf(has('python3', '--version'))('Python itself reads the new text', async () => {
  const pieces = await patchedAll('a.py');
  const head = 'import json\ndef Tool(description, **_): print(json.dumps(description))\n';
  expectPrinted(pieces, ['python3'], 'a.py', head + pieces.map(({ code }) => code).join(''));
});

test.runIf(has('go', 'version'))('Go itself reads the new text', async () => {
  const pieces = await patchedAll('a.go');
  const head = `package main
import ("encoding/json"; "os"; "reflect")
type Tool struct{ Name, Description string }
type sdk struct{}
var mcp sdk
func add(tool Tool) error { return json.NewEncoder(os.Stdout).Encode(tool.Description) }
func (sdk) AddTool(_ *Tool, handler any) { add(Tool{"", reflect.TypeOf(handler).In(0).Field(0).Tag.Get("jsonschema")}) }
func main() {}
`;
  expectPrinted(pieces, ['go', 'run'], 'a.go', head + pieces.map(({ code }) => code).join(''));
});
