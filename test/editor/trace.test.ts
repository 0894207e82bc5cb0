// Traces, live and from files, in one window of a real VS Code with the packaged .vsix.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { REQUEST } from '../import/support.ts';
import { startEditor } from './support/code-server.ts';
import { copyOfNotes, scratchWithLibraries, writeJson } from './support/folders.ts';
import { seriousViolations } from './support/page.ts';
import { SESSIONS } from './support/sessions.ts';
import { remove } from './support/vsix.ts';
import { openWindow, screenshotFailures } from './support/window.ts';

const programs = inject('programs');

const usage = { input: 600, output: 20, cache_read: 0, cache_write: 0 };
const turn = (text, calls) => ({
  type: 'turn',
  text,
  calls,
  stop: calls ? 'calls' : 'answer',
  usage,
  cost_usd: null,
  duration_ms: 300,
});
const CASSETTE = [
  {
    type: 'trial',
    format: 'mcp-assay.cassette/1',
    case_id: 'drop',
    model: 'openai-compatible:scripted',
    scripted: true,
    repeat: 1,
    recorded_at: '2027-01-01T00:00:00Z',
    request: 'Drop <b>note</b> 7',
    facts: {},
    surface: 'individual',
    tools_shown: 1,
    settings: {},
    digests: { catalog: '', request: '', prompt: '', settings: '' },
  },
  turn('', 1),
  {
    type: 'call',
    id: 1,
    tool: 'drop_note',
    route: 'drop_note',
    arguments: { id: 8 },
    role: 'tool',
    listed: true,
    schema_faults: [],
    access: 'write',
  },
  { type: 'result', id: 1, source: 'server', is_error: false, text: '<img src=x> Dropped.', duration_ms: 4 },
  turn('Done.', 0),
  { type: 'end', reason: 'answer' },
];

describe.skipIf(programs.missing)('a trace in VS Code', () => {
  let scratch, folder, editor, window, page, view;

  const event = (text) =>
    view.getByRole('listbox', { name: 'Events' }).getByRole('option').filter({ hasText: text }).first();
  const detail = () => view.getByRole('region', { name: 'Selected event' });
  const closeAll = async () => {
    await window.command('View: Close All Editors');
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
  };
  const traceLines = () => {
    const traces = join(folder, '.mcp-assay/traces');
    return readFileSync(join(traces, readdirSync(traces).sort().at(-1)), 'utf8')
      .trim()
      .split('\n');
  };
  async function openFromExplorer(name, text) {
    await closeAll();
    writeFileSync(join(folder, name), text);
    await window.row('.explorer-folders-view', name).click();
  }

  beforeAll(async () => {
    scratch = scratchWithLibraries();
    folder = copyOfNotes(scratch);
    writeJson(join(folder, 'mcp-assay.json'), {
      servers: { notes: { command: 'node', args: ['gated.mjs'] } },
      probes: { notes: { read_only: [] } },
    });
    mkdirSync(join(folder, 'mcp-assay/cassettes/drop'), { recursive: true });
    writeFileSync(
      join(folder, 'mcp-assay/cassettes/drop/scripted.1.jsonl'),
      CASSETTE.map((each) => `${JSON.stringify(each)}\r\n`).join(''),
    );
    const expected = { calls: [{ tool: 'drop_note', arguments: { id: 7 } }] };
    writeJson(join(folder, 'drop.case.json'), { case_id: 'drop', request: CASSETTE[0].request, expected });
    for (const name of ['kept', 'later']) writeFileSync(join(folder, `${name}.trace.jsonl`), '');
    editor = await startEditor({ programs, installed: [inject('extension')] });
    window = await openWindow(editor, folder);
    ({ page, inspector: view } = window);
  });

  screenshotFailures(() => page);

  afterAll(async () => {
    await editor?.stop();
    remove(scratch);
  });

  test('streams while its job runs', async () => {
    await window.command('MCP Assay: Check Server');
    await view.getByRole('tab', { name: 'Trace' }).click();
    await event('waiting at the gate').waitFor();
    await view.getByRole('button', { name: 'Cancel' }).waitFor();
    expect(await event('tools/list').count()).toBe(0);
    writeFileSync(join(folder, 'gate'), '');
    await event('tools/call count_notes').waitFor();
    await view.getByRole('button', { name: 'Check again' }).waitFor();
  });

  test('keeps its search, selection and open evidence when hidden and through a reload', async () => {
    await view.getByRole('tab', { name: 'Overview' }).click();
    await view.getByRole('button', { name: 'Evidence' }).first().click();
    await view.getByRole('tab', { name: 'Trace' }).click();
    await view.getByLabel('Search the trace').fill('no such table');
    await event('tools/call count_notes').click();
    await window.openFile('server.mjs');
    await page.locator('.tab').filter({ hasText: 'MCP Assay' }).click();
    await detail().getByText('no such table').first().waitFor();

    await Promise.all([page.waitForEvent('load'), window.command('Developer: Reload Window')]);
    await detail().getByText('no such table').first().waitFor();
    expect(await view.getByLabel('Search the trace').inputValue()).toBe('no such table');
    await detail().getByRole('button', { name: 'Request' }).press('Enter');
    await detail().getByText('sent request').waitFor();
    expect(await seriousViolations(view)).toEqual([]);
    await view.getByRole('tab', { name: 'Trace' }).press('Home');
    await view.getByRole('button', { name: 'Evidence', expanded: true }).waitFor();
    expect(await seriousViolations(view)).toEqual([]);
  });

  test('runs no script but its own', async () => {
    const refused = await view.locator('body').evaluate(
      (body) =>
        new Promise((resolve) => {
          document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) =>
            resolve(effectiveDirective),
          );
          body.append(Object.assign(document.createElement('script'), { textContent: 'void 0' }));
        }),
    );
    expect(refused).toBe('script-src-elem');
  });

  test('reopens from the Explorer when cut off, and follows its file', async () => {
    const whole = `${traceLines().join('\n')}\n`;
    const cut = whole.indexOf('tools/call');
    await openFromExplorer('kept.trace.jsonl', whole.slice(0, cut));
    await view.getByText('The file is cut off').waitFor();
    await event('waiting at the gate').waitFor();
    appendFileSync(join(folder, 'kept.trace.jsonl'), whole.slice(cut));
    await view.getByText('The file is cut off').waitFor({ state: 'detached' });
    await view.getByLabel('Show', { exact: true }).selectOption('Calls');
    await event('no such table').click();
    await detail().getByTitle('Open in an editor').click();
    await window.line('no such table').waitFor();
  });

  test('of several megabytes arrives whole and in order', async () => {
    const output = (text) => JSON.stringify({ type: 'stderr', session: 1, at_ms: 0, text });
    const lines = Array.from({ length: 3000 }, (_, at) => output(`step ${at} ${'é'.repeat(400)}`));
    // The short tail is sent as it is, and must not overtake the deflated pieces before it.
    await openFromExplorer('long.trace.jsonl', [traceLines()[0], ...lines, '{"type":'].join('\n'));
    await view.getByText('Line 3002 could not be read.').waitFor();
    await event('step 0 ééé').waitFor();
  });

  test('of a newer format is refused by name', async () => {
    await openFromExplorer('later.trace.jsonl', '{"type":"started","format":"mcp-assay.trace/99"}\n');
    await view.getByText('has the format "mcp-assay.trace/99"').waitFor();
  });

  test('from a cassette shows expected against actual, and the ledger', async () => {
    await closeAll();
    await window.quickOpen('scripted.1.jsonl', 'scripted.1.jsonl');
    await event('first wrong step').getByText('drop_note').waitFor();
    expect([await view.locator('del').innerText(), await view.locator('ins').innerText()]).toEqual([
      '  id: 7',
      '  id: 8',
    ]);
    await view.getByRole('tab', { name: 'Ledger' }).click();
    await view.getByRole('listitem').filter({ hasText: 'changed' }).getByText('drop_note').waitFor();
    await event('<img src=x> Dropped.').waitFor();
    expect(await view.locator('img, b').count()).toBe(0);
    expect(await seriousViolations(view)).toEqual([]);
  });

  test('opens from an example in an import of transcripts', async () => {
    await closeAll();
    mkdirSync(join(folder, '.mcp-assay/recordings'));
    writeFileSync(join(folder, '.mcp-assay/recordings/a.jsonl'), SESSIONS);
    await window.command('MCP Assay: Import Transcripts');
    await window.row('.quick-input-list', 'recordings').click();
    await view.getByText('21 calls of 5 tools').waitFor();
    await view.getByRole('button', { name: 'an empty result' }).first().click();
    const counts = () =>
      Promise.all(
        page.frames().map((frame) =>
          frame
            .getByText(REQUEST)
            .count()
            .catch(() => 0),
        ),
      );
    await expect.poll(async () => (await counts()).some(Boolean)).toBe(true);
  });
});
