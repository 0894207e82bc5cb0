// What a user does, in order, in one window of a real VS Code with the packaged .vsix.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, copyOfNotes, scratchWithLibraries, writeJson } from './support/folders.ts';
import { processes, stillRunning } from './support/processes.ts';
import { remove } from './support/vsix.ts';
import { openWindow, screenshotFailures } from './support/window.ts';

const programs = inject('programs');
const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 100 });

describe.skipIf(programs.missing)('in VS Code', () => {
  let scratch, notes, example, blank, editor, window, page, inspector;

  const button = (name) => inspector.getByRole('button', { name }).first();
  const finding = (text) => inspector.locator('.finding').filter({ hasText: text }).first();
  const traffic = (text) =>
    inspector.getByRole('listbox').getByRole('option').filter({ hasText: text }).first();
  const tab = (name) => inspector.getByRole('tab', { name }).click();
  const filterTraffic = (text) =>
    tab('Trace').then(() => inspector.getByLabel('Search the trace').fill(text));
  const server = (name) => window.row('.sidebar', new RegExp(`^${name}node `));
  const verdict = () => inspector.locator('header [role=status]').innerText();
  const started = () => processes().filter(({ args }) => args.includes(join(editor.extensions, 'mcp-assay')));
  const quickInput = () => page.locator('.quick-input-widget');

  async function check(name) {
    await server(name).hover();
    await server(name).getByRole('button', { name: 'Check Server' }).click();
  }

  async function finished(name) {
    await inspector.getByRole('heading', { name }).waitFor();
    await button('Check again').waitFor();
  }

  async function applyAfterPreview(rule) {
    await finding(rule).getByTitle('Preview this patch').first().click();
    await finding(rule).getByRole('button', { name: 'Apply' }).click();
  }

  async function startSilentServer() {
    await check('silent');
    await button('Cancel').waitFor();
    await filterTraffic('');
    const [, ...pids] = /processes (\d+) (\d+) (\d+)/
      .exec(await traffic('processes').innerText())
      .map(Number);
    expect(stillRunning(pids)).toHaveLength(3);
    return pids;
  }

  beforeAll(async () => {
    scratch = scratchWithLibraries();
    [notes, example, blank] = [copyOfNotes(scratch), copyOfExample(scratch), join(scratch, 'blank')];
    mkdirSync(blank);
    const workspace = join(scratch, 'all.code-workspace');
    writeJson(workspace, { folders: [notes, example, blank].map((path) => ({ path })) });
    editor = await startEditor({ programs, installed: [inject('extension')], trust: true });
    window = await openWindow(editor, workspace);
    ({ page, inspector } = window);
  });

  screenshotFailures(() => page);

  afterAll(async () => {
    await editor?.stop();
    remove(scratch);
  });

  test('opening a folder and listing its servers starts nothing', async () => {
    await window.showServers();
    await server('issue-tracker').waitFor();
    expect(started()).toEqual([]);
    expect(await page.locator('.tab').count()).toBe(0);
    expect([notes, example].filter((folder) => existsSync(join(folder, '.mcp-assay')))).toEqual([]);
  });

  test('Restricted Mode shows a squiggle and applies its quick fix', async () => {
    await window.statusItem('Restricted Mode').waitFor();
    await window.openFile('notes/tools.json', 7, 9);
    await page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    expect(started().map(({ args }) => args)).toEqual([expect.stringMatching(/cli\.js lsp --stdio/)]);
    await window.quickFix('Set "type": "object"');
    await window.line('"type": "object"').waitFor();
    await page.locator('.squiggly-error').first().waitFor({ state: 'detached' });
    await window.line('A comment that every patch keeps').waitFor();
  });

  test('Restricted Mode refuses a check until the workspace is trusted', async () => {
    await window.command('MCP Assay: Check Server');
    const refusal = page.locator('.notification-toast').filter({ hasText: 'needs your trust' });
    await refusal.waitFor();
    expect(existsSync(join(notes, '.mcp-assay'))).toBe(false);
    await refusal.getByRole('button', { name: 'Manage Workspace Trust' }).click();
    await window.grantTrust();
  });

  test('a server leads to its declaration', async () => {
    await server('issue-tracker').click();
    await window.line('"dist/index.js"').waitFor();
    await window.statusItem('Ln 3,').waitFor();
  });

  test('Check server streams frames and findings', async () => {
    await window.row('.sidebar', 'Check server').click();
    await window.row('.quick-input-list', 'issue-tracker').click();
    await finding('unknown-tool-mention').waitFor();
    await filterTraffic('tools/call');
    await traffic('tools/call search_issues').waitFor();
    await finished('issue-tracker');
    expect(await verdict()).toMatch(/\d warnings/);
  });

  test('evidence leads to its frame, and the frames can be read by keyboard', async () => {
    await tab('Overview');
    const probed = finding('empty-result-as-error');
    await probed.getByRole('button', { name: 'Evidence' }).click();
    await probed.getByRole('button', { name: 'received' }).first().click();
    const frame = inspector.getByRole('region', { name: 'Selected event' });
    await frame.getByText('No issues found.').first().waitFor();

    await inspector.getByRole('listbox').press('Home');
    await frame.getByText('Building the server').waitFor();
    await inspector.getByLabel('Show', { exact: true }).selectOption('Frames');
    await inspector.getByRole('listbox').press('Home');
    await frame.getByText(/"(initialize|server\/discover)"/).waitFor();
    await inspector.getByRole('listbox').press('Escape');
    await frame.waitFor({ state: 'detached' });
    await inspector.getByLabel('Show', { exact: true }).selectOption('Everything');
    await tab('Overview');
  });

  test('a finding jumps to its source line, and its patch lands there after other edits', async () => {
    const source = readFileSync(join(example, 'src/tools/read.ts'), 'utf8').split('\n');
    const line = source.findIndex((text) => text.includes('Defaults to 20')) + 1;
    await finding('default-mismatch')
      .getByRole('button', { name: `read.ts:${line}` })
      .click();
    await window.statusItem(`Ln ${line},`).waitFor();

    await window.openFile('src/tools/read.ts');
    await page.keyboard.press('Enter');
    await window.statusItem('Ln 2,').waitFor();
    await applyAfterPreview('default-mismatch');
    await window.line("describe('The most issues to return. Defaults to 10.')").waitFor();
    await finding('default-mismatch').getByText('Applied.').waitFor();
  });

  test('a patch is refused once its text has changed', async () => {
    await finding('unknown-tool-mention').getByRole('button', { name: 'read.ts' }).click();
    await window.statusItem('selected').waitFor();
    await page.keyboard.insertText('rewritten');
    await window.line('description: rewritten').waitFor();
    await applyAfterPreview('unknown-tool-mention');
    await finding('unknown-tool-mention').getByText('Not applied').waitFor();
  });

  test('a patch that needs words leaves the cursor where they go', async () => {
    await applyAfterPreview('undescribed-optional-parameter');
    await finding('undescribed-optional-parameter').getByText('Applied.').waitFor();
    await page.keyboard.insertText('Why');
    await window.line(".describe('Why')").waitFor();
  });

  test('a closed inspector opens again with the same check', async () => {
    const before = await verdict();
    await page.locator('.tab').filter({ hasText: 'MCP Assay' }).click({ button: 'middle' });
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    await window.command('MCP Assay: Show Inspector');
    await finding('default-mismatch').getByText('Applied.').waitFor();
    expect(await verdict()).toBe(before);
  });

  test('the checklist saves the tools that the user vouches for', async () => {
    await check('notes');
    await window.row('.quick-input-list', 'list_tags').waitFor();
    await page.keyboard.press('Escape');
    await button('Choose tools to call').click();
    await window.row('.quick-input-list', 'list_tags').click();
    await quickInput().getByRole('button', { name: 'OK' }).click();
    await filterTraffic('tools/call list_tags');
    await traffic('tools/call list_tags').waitFor();
    await finished('notes');
    const config = readFileSync(join(notes, 'mcp-assay.json'), 'utf8');
    expect(config).toMatch(/Comments and trailing commas.*"read_only": \[\s*"list_tags"\s*\]/s);
  });

  test("a server's markup and hidden characters show as text, and it does not inherit the editor's Node switch", async () => {
    await inspector.getByRole('heading', { name: '<img src=x> notes' }).waitFor();
    await filterTraffic('<b>');
    await traffic('<b>ready</b>, ELECTRON_RUN_AS_NODE is undefined').waitFor();
    expect(await inspector.locator('img, b').count()).toBe(0);
    await filterTraffic('list_authors');
    await traffic('tools/list').click();
    await inspector.getByRole('region', { name: 'Selected event' }).getByText('note\\u202e').waitFor();
  });

  test('the saved catalog opens read-only', async () => {
    await window.openFile(join(notes, '.mcp-assay/catalogs/notes.tools.json'));
    await page.keyboard.press('x');
    await page
      .locator('.monaco-editor-overlaymessage')
      .getByText(/read-only/)
      .waitFor();
  });

  test("a failed start shows the server's last words", async () => {
    await check('broken');
    await finished('broken');
    await inspector
      .getByRole('region', { name: 'Findings' })
      .getByText('NOTES_DATABASE is not set')
      .first()
      .waitFor();
    expect(await finding('start-failed').innerText()).toContain('"envFile" in its declaration');
  });

  test("a finding leads to its rule's page, offline", async () => {
    await button('start-failed').click();
    const preview = page.frameLocator('iframe.webview.ready[src*="markdown"]').frameLocator('#active-frame');
    await preview.getByRole('heading', { name: 'start-failed' }).waitFor();
  });

  test('Cancel leaves no process', async () => {
    const pids = await startSilentServer();
    await button('Cancel').click();
    await eventually(verdict).toContain('Cancelled');
    await eventually(() => stillRunning(pids)).toEqual([]);
  });

  test('Cancel forces a job that has frozen', async () => {
    const pids = await startSilentServer();
    process.kill(pids[0], 'SIGSTOP');
    await button('Cancel').click();
    await eventually(verdict).toContain('Cancelled');
    await eventually(() => stillRunning(pids)).toEqual([]);
  });

  test('a job that dies is reported, and leaves no process', async () => {
    const pids = await startSilentServer();
    process.kill(pids[0], 'SIGKILL');
    await tab('Overview');
    await inspector.getByRole('alert').getByText('stopped unexpectedly').waitFor();
    await eventually(() => stillRunning(pids)).toEqual([]);
  });

  test('a flood of output is drawn a screen at a time, and a huge frame opens whole', async () => {
    await check('chatty');
    await window.row('.quick-input-list', 'list_tags').waitFor();
    await page.keyboard.press('Escape');
    await finished('notes');
    await filterTraffic('');
    await traffic('').waitFor();
    expect(await inspector.getByRole('listbox').getByRole('option').count()).toBeLessThan(100);
    await filterTraffic('ballast');
    await traffic('notifications/message').click();
    await inspector.getByText(/2,000,\d{3} characters/).waitFor();
    await inspector.getByTitle('Open in an editor').click();
    await window.line('notifications/message').waitFor();
  });

  test('with nothing declared, a check asks for the command and offers to save it', async () => {
    await window.command('MCP Assay: Check Server');
    await window.row('.quick-input-list', 'blank').click();
    await quickInput()
      .getByText(/command/i)
      .first()
      .waitFor();
    await page.keyboard.type('node ../notes/broken.mjs');
    await page.keyboard.press('Enter');
    await page.locator('.monaco-dialog-box').getByRole('button', { name: /^Save/ }).click();
    await window.row('.sidebar', '../notes/broken.mjs').waitFor();
  });
});
