import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { compare, describePast, eventsOf } from '../../client/src/runs/reports.ts';
import { addCase } from '../../server/src/workspace/add-case.ts';
import { pastRunNames, readPastRun, traceOfRun } from '../../server/src/workspace/past-runs.ts';
import { freshId } from '../../server/src/formats/case-parts.ts';
import { BLANK_DRAFT, caseOf, Talk } from '../../webview/src/screens/ask/talk.ts';
import { triaged } from '../../webview/src/screens/triage/texts.ts';
import { open, OPENING } from '../providers/support.ts';
import { TRACKER } from '../run/support.ts';
import { editorJob, exampleWorkspace, READER } from './run-support.ts';

const live = (cases, more = {}) => ({ mode: 'live', models: [READER], cases, ...more });

function talkIn(job) {
  const talk = new Talk();
  for (const { event } of job.ofType('trial')) talk.add(event);
  return talk;
}

test('a misleading description is blamed with its patch, and the mended run compares as better', async () => {
  const root = exampleWorkspace();
  const first = await editorJob('run', root, live(['read-by-id', 'read-by-topic']));
  const { trials, findings, usage } = first.report;
  expect(trials.map(({ outcome }) => outcome)).toEqual(['passed', 'failed']);
  expect(usage).toMatchObject({ cost_usd: null, tokens: { estimated: true } });
  const { texts, trialsOf, unexplained } = triaged(findings, trials);
  expect(texts).toMatchObject([{ tool: 'get_issue', part: 'description', failures: 1 }]);
  expect(trialsOf(findings[0])).toEqual([trials[1]]);
  expect(unexplained).toEqual([]);
  expect(triaged([], trials).unexplained).toEqual([trials[1]]);
  expect(findings[0].patches.map(({ title }) => title)).toEqual(['Change "find_issues" to "search_issues"']);

  writeFileSync(join(root, 'server.mjs'), TRACKER.replace('find_issues', 'search_issues'));
  const second = await editorJob('run', root, live(['read-by-topic']));
  expect(second.report.findings).toEqual([]);
  const [newer, older] = pastRunNames(root);
  const [before, after] = [await readPastRun(root, older), await readPastRun(root, newer)];
  const { cases, differences } = compare([older, newer], before, after);
  expect(cases.map(({ case_id, change }) => `${case_id} ${change}`)).toEqual([
    'read-by-topic better',
    'read-by-id unmeasured',
  ]);
  expect(differences).toEqual(['the catalog']);
  expect(compare([newer, older], after, before).cases[0].change).toBe('worse');

  // Both ran in this process, so the later trace has the earlier run's process id too.
  expect(traceOfRun(root, newer, after)).toBe(second.traceFile);
  expect(traceOfRun(root, older, before)).toBeUndefined();
  expect(eventsOf(before).filter(({ type }) => type === 'judged')).toMatchObject(
    trials.map(({ outcome }) => ({ report: { outcome } })),
  );

  for (const [text, words] of [
    ['{"format": "mcp-assay.run/2"}', 'has the format "mcp-assay.run/2"'],
    ['{"format": "mcp-assay.run/1"}', '"status" is missing'],
    ['{"form', 'Not valid JSON'],
  ]) {
    writeFileSync(join(root, '.mcp-assay/runs', older), text);
    expect(await describePast(root, older)).toMatchObject({
      verdict: 'unreadable',
      summary: expect.stringContaining(words),
    });
  }
  await expect(readPastRun(root, '../../mcp-assay.json')).rejects.toThrow('is no kept run');
});

test('an ask blocks a write outside a fixture and keeps nothing; in one, it becomes a case that passes', async () => {
  const root = exampleWorkspace();
  const asking = { request: 'Mark A-2 as urgent.', model: READER, principal: 'editor_a' };
  const blocked = await editorJob('ask', root, asking);
  expect(blocked.exitCode).toBe(0);
  expect(talkIn(blocked).exchanges[0].result).toMatchObject({ source: 'blocked', blocked: 'write' });

  const talk = talkIn(await editorJob('ask', root, { ...asking, fixture: 'two_projects_v1' }));
  expect(talk.exchanges[0].result).toMatchObject({ source: 'server', is_error: false });
  expect(pastRunNames(root)).toEqual([]);
  expect(['mcp-assay', '.mcp-assay/cassettes'].filter((name) => existsSync(join(root, name)))).toEqual([]);

  const id = freshId(asking.request, new Set(['mark-a-2-as-urgent']));
  expect(id).toBe('mark-a-2-as-urgent-2');
  expect(
    caseOf(talk, { ...BLANK_DRAFT, ticks: { '1/label': false } }, id).expected.calls[0].arguments,
  ).toEqual({ id: 'A-2' });
  const made = caseOf(talk, BLANK_DRAFT, id);
  expect(made.expected).toEqual({
    calls: [{ tool: 'label_issue', arguments: { id: 'A-2', label: 'urgent' } }],
  });
  await addCase(root, 'tracker.cases.json', made);
  expect((await editorJob('run', root, live([id]))).report.trials).toMatchObject([{ outcome: 'passed' }]);
});

test('an estimate asks no model, and names the cap under which the run is refused', async () => {
  const root = exampleWorkspace();
  rmSync(join(root, 'tracker.cases.json'));
  await addCase(root, 'one.cases.json', {
    case_id: 'one',
    request: 'Show A-1',
    expected: { calls: [{ tool: 'get_issue' }] },
  });
  writeFileSync(
    join(root, 'mcp-assay.json'),
    JSON.stringify({
      servers: { tracker: { command: process.execPath, args: ['server.mjs'] } },
      models: { [READER]: { price: { input: 100, output: 100 } } },
    }),
  );
  const askEditorModel = vi.fn();
  const estimate = await editorJob('estimate', root, live(undefined, { repeat: 2 }), { askEditorModel });
  const [figures] = estimate.ofType('estimate');
  expect(estimate.exitCode).toBe(0);
  expect(figures.trials).toBe(2);
  expect(figures.least_cap_usd).toBeGreaterThan(Math.max(0.2, figures.cost_usd));
  expect(pastRunNames(root)).toEqual([]);

  const maxCost = figures.least_cap_usd - 0.01;
  const refused = await editorJob('run', root, live(undefined, { repeat: 2, maxCost }), { askEditorModel });
  expect(refused.error).toContain('Nothing was spent');
  expect(refused.ofType('estimate')).toMatchObject([{ least_cap_usd: figures.least_cap_usd }]);
  expect(askEditorModel).not.toHaveBeenCalled();
});

test("outside the editor, one of the editor's models is refused by name", async () => {
  await expect(open([READER])).rejects.toThrow(`${READER} is a model of the editor, and runs only there.`);
});

test.each([
  [{ kind: 'auth', message: 'No consent.' }, 'auth', 1],
  [{ message: 'Rate limit exceeded' }, 'rate-limit', 4],
  [{ message: 'The network is down' }, 'outage', 4],
  [{ message: "Invalid schema for function 'issues_close'" }, 'schema-rejected', 1],
])("the editor's refusal %j is %s", async (fault, kind, requests) => {
  const askEditorModel = vi.fn(async () => ({ fault }));
  const { ask } = await open([READER], { host: { askEditorModel } });
  expect(await ask(OPENING)).toMatchObject({ kind: 'gave-up', fault: { kind, message: fault.message } });
  expect(askEditorModel).toHaveBeenCalledTimes(requests);
});
