// Ask, Runs, Triage and Patch, in order, in one window of a real VS Code with a scripted model among the editor's own.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, scratchWithLibraries, SCRIPTED_MODEL } from './support/folders.ts';
import { processes } from './support/processes.ts';
import { remove } from './support/vsix.ts';
import { openWindow, screenshotFailures } from './support/window.ts';

const programs = inject('programs');
const KEY = 'typed-key-0123456789';
const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 100 });

describe.skipIf(programs.missing)('with a model in VS Code', () => {
  let scratch, example, silentLog, editor, window, page, inspector;

  const button = (name) => inspector.getByRole('button', { name }).first();
  const tab = (name) => inspector.getByRole('tab', { name }).click();
  const read = (file) => readFileSync(join(example, file), 'utf8');
  const quickInput = () => page.locator('.quick-input-widget');

  /** Types into the open picker, in place of what is ticked. */
  async function chooseModel(name) {
    await inspector.getByTitle('Choose models').click();
    await window.row('.quick-input-list', 'scripted-reader').waitFor();
    const ticked = quickInput().locator('.monaco-list-row [role=checkbox][aria-checked=true]');
    if ((await ticked.count()) > 0) await ticked.click();
    await quickInput().locator('input[type=text]').fill(name);
    await window.row('.quick-input-list', name).waitFor();
    await quickInput().locator('input[type=text]').press('Enter');
    await inspector.getByTitle(name).first().waitFor();
  }

  beforeAll(async () => {
    scratch = scratchWithLibraries();
    example = copyOfExample(scratch);
    rmSync(join(example, 'mcp-assay'), { recursive: true, force: true });
    silentLog = join(scratch, 'silent.log');
    // No request is sent, but one would stay on this machine.
    const provider = { ANTHROPIC_BASE_URL: 'http://127.0.0.1:1', ANTHROPIC_API_KEY: '', EVAL_MODELS: '' };
    const env = { SILENT_MODEL_LOG: silentLog, ...provider };
    editor = await startEditor({
      programs,
      installed: [inject('extension'), SCRIPTED_MODEL],
      trust: true,
      env,
    });
    window = await openWindow(editor, example);
    ({ page, inspector } = window);
  });

  screenshotFailures(() => page);

  afterAll(async () => {
    await editor?.stop();
    remove(scratch);
  });

  test('Restricted Mode offers trust in place of Ask and Run', async () => {
    await window.statusItem('Restricted Mode').waitFor();
    await window.command('MCP Assay: Ask a Model');
    await button('Manage workspace trust').waitFor();
    expect(await inspector.getByLabel('Request').count()).toBe(0);
    await tab('Runs');
    await button('Manage workspace trust').waitFor();
    expect(await inspector.getByRole('button', { name: /^Run / }).count()).toBe(0);
    expect(existsSync(join(example, '.mcp-assay'))).toBe(false);
    await button('Manage workspace trust').click();
    await window.grantTrust();
  });

  test("cases run on the editor's model, and a trial leads to its trace", async () => {
    await inspector.getByLabel('All cases').uncheck();
    await inspector.getByLabel('Run read-by-id').check();
    await inspector.getByLabel('Run read-by-topic').check();
    await button('Run 2 cases').click();
    await window.row('.quick-input-list', 'scripted-reader').click();
    await quickInput().getByRole('button', { name: 'OK' }).click();
    await button(/^Passed: read-by-id/).waitFor();
    await inspector.getByText('Scripted, so it says nothing of a real model').waitFor();
    await button(/^Failed: read-by-topic/).click();
    await inspector.getByRole('listbox').getByText('find_issues').first().waitFor();
  });

  test('a failed case goes through triage, a draft and its verdict to the edited source, and passes', async () => {
    await tab('Triage');
    await inspector.locator('blockquote').filter({ hasText: 'Use find_issues first' }).waitFor();
    await button('Try this patch…').click();
    await inspector.getByLabel('After').locator('ins').getByText('search_issues').waitFor();

    await tab('Triage');
    await button(/^read\.ts:/).click();
    await window.line('Use find_issues first').getByText('find_issues').click();
    await window.quickFix('Draft a description…');
    await inspector.getByText('Nothing is drafted yet').waitFor();
    await inspector.getByLabel('Before').getByText('Use find_issues first').waitFor();
    await inspector.getByText("At most 2,000,000 tokens of the editor's quota").waitFor();
    expect(globSync('.mcp-assay/traces/*{describe,try}*', { cwd: example })).toEqual([]);
    await button('Draft a description').click();
    await inspector.getByLabel('After').getByText('status and labels').waitFor();

    await inspector.getByLabel('Repeats').fill('1');
    await button('Try this patch').click();
    await inspector.getByLabel('Verdict').getByText('1 won (0/1 → 1/1) and none lost').waitFor();
    await button(/^Failed: read-by-topic.*before$/).click();
    await inspector.getByRole('listbox').getByText('find_issues').first().waitFor();
    await tab('Patch');
    if (process.env.LOOK) await page.screenshot({ path: join(process.env.LOOK, 'editor-patch.png') });
    expect(read('src/tools/read.ts')).toContain('find_issues');

    await button(/^Apply$/).click();
    await window.line('status and labels').waitFor();
    expect(read('dist/tools/read.js')).toContain('find_issues');
    await button('Run again').click();
    await button(/^Passed: read-by-topic/).waitFor();
    for (const file of ['src/tools/read.ts', 'dist/tools/read.js'])
      expect(read(file)).toContain('Use search_issues first if you know only its topic.');
  });

  test('two past runs stand side by side, and an earlier one opens again', async () => {
    await tab('Runs');
    await button('Past runs').click();
    await inspector.getByLabel('Compare the run').nth(1).check();
    await inspector.getByLabel('Compare the run').first().click();
    await inspector.getByText('Of 2 cases: 1 better, 1 the same.').waitFor();
    await button('All past runs').click();
    await inspector.getByTitle('Open this run').nth(1).click();
    await button(/^Failed: read-by-topic/).waitFor();
  });

  test('a patch to tools.json is tried from its quick fix, and the palette offers to improve a tool', async () => {
    const line =
      read('tools.json')
        .split('\n')
        .findIndex((each) => each.includes('find_issues')) + 1;
    await window.openFile('tools.json', line, 30);
    await window.quickFix('Try this patch');
    await inspector.locator('.patch-steps').getByText('with stubbed calls').waitFor();
    await button('Try this patch').click();
    await inspector.getByLabel('Verdict').getByText('Calls were stubbed').waitFor();
    await button(/^Apply/).click();
    await window.line('Use search_issues first if you do not').waitFor();

    await window.command('MCP Assay: Improve a Description');
    await window.row('.quick-input-list', 'label_issue').click();
    await inspector.getByRole('heading', { name: 'label_issue' }).waitFor();
    expect(await inspector.locator('.patch-steps .primary').innerText()).toBe('Improve');
  });

  test('a request is answered and saved as a case, which Runs then lists', async () => {
    await tab('Ask');
    await inspector.getByLabel('Request').fill('Tell me about A-5');
    await inspector.getByLabel('Request').press('Enter');
    await inspector.locator('.said').filter({ hasText: 'password' }).waitFor();
    await button('Save as case').click();
    await inspector.getByLabel('The answer contains').fill('password');
    const before = JSON.parse(read('tracker.cases.json'));
    await button('Add to suite').click();
    await inspector.getByText('Saved as tell-me-about-a-5').waitFor();
    const expected = {
      calls: [{ tool: 'get_issue', arguments: { id: 'A-5' } }],
      answer_contains: ['password'],
    };
    expect(JSON.parse(read('tracker.cases.json'))).toMatchObject({
      version: before.version + 1,
      cases: [...before.cases, { case_id: 'tell-me-about-a-5', expected }],
    });
    await button('Go to Runs').click();
    await button('Run 3 cases').waitFor();
  });

  test('Cancel ends a run whose model is silent, and leaves no process', async () => {
    await chooseModel('vscode:test/scripted-silent');
    await button('Run 3 cases').click();
    await eventually(() => existsSync(silentLog)).toBe(true);
    await button(/^Running: /).waitFor();
    await button('Cancel run').click();
    await inspector.locator('.run-progress').getByText('Cancelled').waitFor();
    await button(/^Skipped: read-by-id/).waitFor();
    const workers = () =>
      processes().filter(({ args }) => args.includes(editor.extensions) && args.includes('worker.js'));
    await eventually(workers).toEqual([]);
  });

  test('a missing key is asked for once, and reaches neither the page nor a file', async () => {
    await chooseModel('anthropic:claude-haiku-5-5');
    await button('Estimate').click();
    await quickInput().locator('input[type=password]').fill(KEY);
    await page.keyboard.press('Enter');
    await inspector.getByText(/Likely \$0\.\d+ and [\d,]+ tokens/).waitFor();
    await inspector.getByLabel('Cap $').fill('0');
    await button('Run 3 cases').click();
    await button(/^Set the cap to/).waitFor();
    expect(await inspector.locator('body').innerHTML()).not.toContain(KEY);
    expect(globSync('**', { cwd: example, dot: true }).filter((file) => read(file).includes(KEY))).toEqual(
      [],
    );
  });

  test('a baseline is created, and a change to the source is acknowledged in the review list', async () => {
    const FILE = 'mcp-assay/issue-tracker.baseline.json';
    rmSync(join(example, 'mcp-assay'), { recursive: true, force: true });
    await window.command('MCP Assay: Review Baseline');
    await button('Compare with the baseline').click();
    await button('Create the baseline').click();
    await inspector.getByText('The baseline is created').waitFor();
    const source = 'src/tools/write.ts';
    writeFileSync(join(example, source), read(source).replace('z.string()', 'z.string().max(40)'));
    await button('Compare again').click();
    await inspector.getByPlaceholder('Why is this right?').fill('Ids are short.');
    await button('Update the baseline').click();
    await inspector.getByText('The baseline is updated').waitFor();
    expect(JSON.parse(read(FILE)).log).toMatchObject([
      { reason: 'Ids are short.', changes: [{ kind: 'contract' }] },
    ]);
  });
});
