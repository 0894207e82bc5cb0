// The Test Explorer, lenses, Problems, the status item and the watch, in one window of a real VS Code.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, copyOfNotes, scratchWithLibraries, writeJson } from './support/folders.ts';
import { processes } from './support/processes.ts';
import { remove } from './support/vsix.ts';
import { openWindow, screenshotFailures } from './support/window.ts';

const programs = inject('programs');
const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 100 });

const reading = (case_id, asked, expected) => ({
  case_id,
  request: `Read ${expected}.`,
  fixed_calls: [{ tool: 'get_issue', arguments: { id: asked } }],
  expected: { calls: [{ tool: 'get_issue', arguments: { id: expected } }] },
});
const budget = (id, max_total_tokens) => ({ id, probe: 'token-cost', access: 'read_only', max_total_tokens });

describe.skipIf(programs.missing)("the editor's own views", () => {
  let scratch, example, editor, window, page;

  const item = (label, state?) =>
    page
      .locator(`.test-explorer .monaco-list-row${state ? `[aria-label*="(${state})"]` : ''}`)
      .filter({ hasText: new RegExp(`^\\s*${label}`) })
      .first();
  const lens = (title) =>
    page.locator('.codelens-decoration a').filter({ hasText: title, visible: true }).first();
  const problem = (text) => window.row('.markers-panel', text);
  const status = (text) => page.locator(`.statusbar-item[id$="mcpAssay.status"][aria-label*="${text}"]`);
  const traces = (kind) =>
    readdirSync(join(example, '.mcp-assay/traces'))
      .filter((name) => name.includes(kind))
      .sort();
  const traceText = (kind) => readFileSync(join(example, '.mcp-assay/traces', traces(kind).at(-1)), 'utf8');
  const silentServers = () =>
    processes().filter(({ args }) => args.includes(join(scratch, 'notes/silent.mjs')));

  async function press(label, action) {
    await item(label).hover();
    await item(label).getByRole('button', { name: action }).click();
  }

  async function expand(...labels) {
    for (const label of labels) {
      await item(label).waitFor();
      if ((await item(label).getAttribute('aria-expanded')) !== 'true')
        await item(label).locator('.monaco-tl-twistie').click();
    }
  }

  /** Types over the first `old` of a file, and saves it. */
  async function rewrite(file, old, text) {
    const lines = readFileSync(join(example, file), 'utf8').split('\n');
    const line = lines.findIndex((each) => each.includes(old));
    await window.openFile(file, line + 1, lines[line].indexOf(old) + 1);
    for (let left = old.length; left > 0; left--) await page.keyboard.press('Delete');
    await page.keyboard.insertText(text);
    await page.keyboard.press('ControlOrMeta+s');
  }

  beforeAll(async () => {
    scratch = scratchWithLibraries();
    example = copyOfExample(scratch);
    const notes = copyOfNotes(scratch);
    const cases = [
      reading('right-id', 'A-1', 'A-1'),
      reading('wrong-id', 'A-2', 'A-3'),
      {
        case_id: 'unrecorded',
        request: 'What is the newest one about?',
        expected: { calls: [{ tool: 'get_issue' }] },
      },
    ];
    writeFileSync(join(example, 'own.cases.json'), `// Ours\n${JSON.stringify({ cases }, null, 2)}`);
    writeJson(join(example, 'mcp-eval.manifest.json'), {
      version: 1,
      probes: [budget('roomy', 9000), budget('tight', 10)],
    });
    writeJson(join(notes, 'mcp-assay.json'), {
      servers: { silent: { command: 'node', args: [join(notes, 'silent.mjs')] } },
    });
    writeJson(join(notes, 'stuck.case.json'), reading('never-ends', 'A-1', 'A-1'));
    const workspace = join(scratch, 'both.code-workspace');
    writeJson(workspace, { folders: [example, notes].map((path) => ({ path })) });
    const settings = {
      'testing.automaticallyOpenTestResults': 'neverOpen',
      'testing.followRunningTest': false,
    };
    editor = await startEditor({ programs, installed: [inject('extension')], trust: true, settings });
    window = await openWindow(editor, workspace);
    ({ page } = window);
  });

  screenshotFailures(() => page);

  afterAll(async () => {
    await editor?.stop();
    remove(scratch);
  });

  test('each folder lists its tests, and Restricted Mode refuses to run them', async () => {
    await status('Restricted Mode').waitFor();
    await page.locator('.activitybar .action-label[aria-label^="Testing"]').click();
    await expand('issue-tracker', 'own.cases.json', 'mcp-eval.manifest.json', 'notes', 'stuck.case.json');
    await press('right-id', 'Run Test');
    // The editor asks for trust itself there, but not at a lens.
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Cancel' }).click();
    await window.openFile('own.cases.json');
    await lens('Replay').click();
    const refusal = page.locator('.notification-toast').filter({ hasText: 'needs your trust' });
    await refusal.waitFor();
    expect(existsSync(join(example, '.mcp-assay'))).toBe(false);
    await refusal.getByRole('button', { name: 'Manage Workspace Trust' }).click();
    await window.grantTrust();
    await status('No check yet').waitFor();
  });

  test('a lens runs a case live, and a failure shows as a diff that leads to its trace', async () => {
    await lens('Run live').click();
    await item('right-id', 'Passed').waitFor();
    await page.locator('.codelens-decoration a').filter({ hasText: 'Run live' }).nth(1).click();
    await item('wrong-id', 'Failed').waitFor();
    await item('wrong-id').click();
    const peek = page.locator('.test-output-peek');
    await peek.locator('.editor.original .view-line').filter({ hasText: '"A-3"' }).waitFor();
    await peek.locator('.editor.modified .view-line').filter({ hasText: '"A-2"' }).waitFor();
    await peek.getByText('Show Trace').click();
    await window.inspector.getByRole('tab', { name: 'Trace', selected: true }).waitFor();
    await window.inspector.getByText('A-3').first().waitFor();
    await window.command('View: Close All Editors');
    await window.command('View: Focus Problems');
    await problem('1 trial: wrong-id').waitFor();
  });

  test('a continuous run replays a saved file, and skips what has no cassette', async () => {
    await press('own.cases.json', 'Turn on Continuous Run');
    await rewrite('own.cases.json', '"id": "A-3"', '"id": "A-2"');
    await item('wrong-id', 'Passed').waitFor();
    await item('unrecorded', 'Skipped').getByText('missing cassette').waitFor();
    await status('2 passed and 1 skipped').waitFor();
    await problem('1 trial: wrong-id').waitFor({ state: 'detached' });
    expect(traceText('run')).toContain('"mode":"replay"');
    await press('own.cases.json', 'Turn off Continuous Run');
  });

  test('Cancel ends a run and its processes', async () => {
    await press('never-ends', 'Run Test');
    await eventually(() => silentServers().length).toBe(2);
    await window.command('Test: Cancel Test Run');
    await item('never-ends', 'Skipped').getByText('cancelled').waitFor();
    await eventually(silentServers).toEqual([]);
  });

  test('one probe runs alone, and its failure stands in Problems', async () => {
    await press('tight', 'Run Test');
    await item('tight', 'Failed').waitFor();
    await item('roomy', 'Not yet run').waitFor();
    expect(traceText('probe')).not.toContain('tools/call');
    await window.command('View: Focus Problems');
    await problem('The case "tight" failed').waitFor();
  });

  test('the battery passes the tools that it called, and skips those that write', async () => {
    await press('Battery', 'Run Test');
    await expand('Battery');
    await item('get_issue', 'Passed').waitFor();
    await item('close_issue', 'Skipped').waitFor();
    await problem('empty-result-as-error').waitFor();
    await problem('default-mismatch').waitFor();
    await window.openFile('src/tools/read.ts');
    await lens(/^~\d+\stokens$/).waitFor();
  });

  test("a tool's lens opens its form", async () => {
    await lens('Call').click();
    await window.inspector.getByText('Words that must all appear').first().waitFor();
    await window.command('View: Close All Editors');
  });

  test('the watch rebuilds on save, calls no tool, and leaves no stale finding', async () => {
    await status('The last probe').click();
    await window.row('.quick-input-list', 'Turn the watch on').click();
    await status('A save rebuilds').waitFor();
    expect(traces('lint')).toEqual([]);
    await rewrite('src/tools/read.ts', 'to 20', 'to 10');
    await status('The last lint').waitFor();
    expect(readFileSync(join(example, 'dist/tools/read.js'), 'utf8')).toContain('Defaults to 10');
    expect(traceText('lint')).toContain('tools/list');
    expect(traceText('lint')).not.toMatch(/tools\/call|default-mismatch/);
    await problem('default-mismatch').waitFor({ state: 'detached' });
    await problem('empty-result-as-error').waitFor({ state: 'detached' });
  });

  test('a build that breaks makes the tests errored, not failed', async () => {
    await rewrite('src/tools/read.ts', 'title:', 'title;');
    await status('The last lint did not finish').waitFor();
    await press('roomy', 'Run Test');
    await item('roomy', 'Errored').waitFor();
  });

  test('the walkthrough opens', async () => {
    await window.command('MCP Assay: Get Started');
    await page.locator('.getting-started-step').filter({ hasText: 'Check your server' }).waitFor();
  });
});
