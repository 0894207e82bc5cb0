import { expect, test } from 'vitest';
import { caseVerdict, probeVerdict } from '../../client/src/testing/verdicts.ts';
import { originOf } from '../../server/src/formats/origin.ts';
import { ALL_RULES } from '../../server/src/jobs/rules.ts';
import { OPINION_RULES } from '../../server/src/judge/opinions/rules.ts';
import { TRIAGE_RULES } from '../../server/src/judge/rules/index.ts';
import { MANIFEST_RULES } from '../../server/src/probe/manifest/rules.ts';
import { PROBE_RULES } from '../../server/src/probe/rules/index.ts';
import { USE_RULES } from '../../server/src/transcripts/rules/index.ts';
import { ok, play, runCases } from '../manifest/support.ts';
import { project } from '../run/support.ts';

const trialOf = (outcome, reason?) => ({
  case_id: 'a',
  model: 'm',
  repeat: 1,
  outcome,
  reason,
  violations: [],
});

test('a case is as good as its worst trial, and an outage is no failure', () => {
  const [passed, failed] = [trialOf('passed'), trialOf('failed', 'wrong-answer')];
  const [stale, outage] = [
    trialOf('skipped', 'stale-cassette'),
    trialOf('infrastructure', 'provider-outage'),
  ];
  const shown = (...trials) => Object.values(caseVerdict(trials, {})).slice(0, 2);
  expect(shown(passed, passed)).toEqual(['passed', undefined]);
  expect(shown(passed, stale)).toEqual(['skipped', 'stale cassette (1 of 2 trials)']);
  expect(shown(stale, outage)).toEqual(['errored', 'provider outage (1 of 2 trials)']);
  expect(shown(outage, failed, passed)).toEqual(['failed', 'wrong answer (1 of 3 trials)']);
});

test("a model's wrong call differs from the expected one only where it is at fault", async () => {
  const search = { tool: 'search_issues', arguments: { query: { contains: 'export' }, status: 'closed' } };
  const reads = { unordered: [{ tool: 'get_issue' }, { tool: 'get_issue' }] };
  const cases = [
    { case_id: 'argument', request: 'First', expected: { calls: [reads, search] } },
    { case_id: 'silence', request: 'Second', expected: { calls: [{ tool: 'get_issue' }] } },
    { case_id: 'answer', request: 'Third', expected: { answer_contains: ['zebra'] } },
  ];
  const sent = { query: 'csv export', status: 'open', limit: 5 };
  const moves = {
    First: [
      ['get_issue', { id: 'A-1' }],
      ['get_issue', { id: 'A-2' }],
      ['search_issues', sent],
    ],
  };
  const { trials } = (await (await project({ cases, moves })).live()).json();
  const [argument, silence, answer] = cases.map((each, at) => caseVerdict([trials[at]], each).remarks[0]);

  expect(argument.diff.actual).toBe('search_issues\n  query: "csv export"\n  status: "open"\n  limit: 5');
  expect(argument.diff.expected).toBe(argument.diff.actual.replace('open', 'closed'));
  expect(argument.path).toEqual(['expected', 'calls', 1]);
  expect(silence.diff.actual).toBe('(no call)');
  expect(answer).toMatchObject({ text: expect.stringContaining('zebra'), path: ['expected'] });
});

test('chosen probes run alone, tell their results as they come, and need no word for the others', async () => {
  const probes = [
    { id: 'roomy', probe: 'token-cost', max_total_tokens: 9000 },
    { id: 'tight', probe: 'token-cost', max_total_tokens: 1 },
    { id: 'apart', probe: 'instruction-fidelity', ...play(ok), expect: { outcome: 'ok' }, sandbox: 'box' },
  ];
  const manifest = { sandboxes: { box: { description: 'Scratch', env: { A: 'b' } } } };
  const { events } = await runCases(probes, undefined, {
    manifest,
    caseIds: ['tight', 'roomy'],
  });
  const verdicts = events.flatMap((event) => (event.type === 'probed' ? probeVerdict(event.result) : []));
  expect(verdicts.map(({ state }) => state)).toEqual(['passed', 'failed']);
  expect(verdicts[1].remarks[0].diff.expected).toBe('max_total_tokens: 1');

  const { error } = await runCases(probes, undefined, { manifest, caseIds: ['gone'] });
  expect(error).toBe('mcp-eval.manifest.json has no case "gone".');
});

test("a rule's code tells what found it", () => {
  const lists = {
    battery: PROBE_RULES,
    manifest: MANIFEST_RULES,
    triage: TRIAGE_RULES,
    use: USE_RULES,
    opinion: OPINION_RULES,
  };
  const listed = (rule) => Object.keys(lists).find((origin) => lists[origin].includes(rule)) ?? 'lint';
  expect(ALL_RULES.filter((rule) => originOf(rule) !== listed(rule)).map(({ id }) => id)).toEqual([]);
});
