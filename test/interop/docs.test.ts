// Runs every `mcp-assay` command that the manual shows, page by page, on the example.
// To read what they print: PRINT_OUTPUT=1 npx vitest run --project=interop docs -t try.md
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/cli.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { exampleIn } from './docs/example.ts';
import { modelScript } from './docs/model.ts';
import { PAGES } from './docs/pages.ts';

const COMMAND = /^[^#]*(?<![\w./-])mcp-assay /;
const STACK_FRAME = /^\s+at .*:\d+:\d+\)?$/m;

function commandsIn({ content }) {
  const lines = content.replaceAll(/\\\n\s*/g, '').split('\n');
  return lines.filter((line) => COMMAND.test(line)).map((line) => line.replace(/\s+# .*/, '').trim());
}

const pages = globSync(['README.md', 'docs/*.md'], { cwd: projectRoot }).map((file) => {
  const tokens = new MarkdownIt().parse(readFileSync(join(projectRoot, file), 'utf8'), {});
  const blocks = tokens.filter(({ type }) => type === 'fence' || type === 'code_block');
  const blocksIn = (language) => blocks.filter(({ info }) => language.test(info));
  return {
    file,
    commands: blocksIn(/^sh$/).flatMap(commandsIn),
    // The other blocks are output, or files such as a workflow.
    strays: blocksIn(/^(?!(sh|text|jsonc?|yaml|lua|toml)$)/).flatMap(commandsIn),
    json: blocksIn(/^jsonc?$/).map(({ content }) => content),
  };
});

function noteOn(file, command) {
  const starts = Object.keys(PAGES[file]?.commands ?? {}).filter((start) =>
    command.includes(`mcp-assay ${start}`),
  );
  return starts.sort((a, b) => b.length - a.length)[0];
}

test('every command is in an sh block, and every note on a page is about a command that it shows', () => {
  expect(pages.flatMap(({ file, strays }) => strays.map((command) => `${file}: ${command}`))).toEqual([]);
  for (const [name, { commands = {} }] of Object.entries(PAGES)) {
    const shown = pages.find(({ file }) => file === name)?.commands ?? [];
    expect(shown, name).not.toEqual([]);
    expect(
      shown.map((command) => noteOn(name, command)),
      name,
    ).toEqual(expect.arrayContaining(Object.keys(commands)));
  }
});

test
  .skipIf(process.platform === 'win32')
  .concurrent.for(pages.filter(({ commands }) => commands.length > 0).map((page) => [page.file, page]))(
  'the commands of %s run',
  { timeout: 600_000 },
  async ([file, { commands, json }], { expect, onTestFinished }) => {
    const page = PAGES[file] ?? {};
    const top = realpathSync(mkdtempSync(join(tmpdir(), 'mcp assay ')));
    const provider = await startMockProvider(modelScript(page));
    onTestFinished(() => (rmSync(top, { recursive: true, force: true }), provider.close()));
    const example = exampleIn(top, { ...provider.env, ...page.variables });
    await example.build();
    await page.setUp?.(example, json);

    for (const shown of commands) {
      const { status = 0, prints, instead, ...options } = page.commands?.[noteOn(file, shown)] ?? {};
      if (!instead) expect(shown, 'An address needs a stand-in, by "instead".').not.toContain('://');
      const command = (await instead?.(shown, example)) ?? shown;
      const result = await example.shell(command, options);
      const told = `$ ${command}\n${result.output}[exit ${result.status}]\n`;
      if (process.env.PRINT_OUTPUT) process.stdout.write(told);
      expect.soft(result.status, told).toBe(status);
      if (prints) expect.soft(result.output, told).toMatch(prints);
      expect.soft(result.output, told).not.toMatch(STACK_FRAME);
    }
  },
);
