import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROBE_KINDS } from '../../server/src/formats/names.ts';
import { ERROR_REASONS, FAILURE_REASONS } from '../../server/src/formats/probe-reasons.ts';
import { workspace } from '../support/cli.ts';
import { elicit, elicitation, gives, SCENES } from './scenes.ts';
import { play, runCases, scripted } from './support.ts';

test.each(Object.entries(SCENES))('verdicts: %s', async (_name, { rows, script, manifest }) => {
  const { verdicts, error, exitCode } = await runCases(
    rows.map(([, each]) => each),
    scripted(script),
    { manifest },
  );
  expect(error).toBeUndefined();
  const expected = rows.map(([verdict]) => verdict);
  expect(verdicts).toEqual(expected);
  const worst = expected.some((each) => each in ERROR_REASONS)
    ? 3
    : Number(expected.some((each) => each in FAILURE_REASONS));
  expect(exitCode).toBe(worst);
});

test('the scenes hold every kind and every reason that a run can give', () => {
  const rows = Object.values(SCENES).flatMap((scene) => scene.rows);
  expect(PROBE_KINDS.filter((kind) => !rows.some(([, { probe }]) => probe === kind))).toEqual([]);
  const unseen = Object.keys({ ...FAILURE_REASONS, ...ERROR_REASONS }).filter(
    (reason) => !rows.some(([verdict]) => verdict === reason),
  );
  expect(unseen).toEqual(['evaluation-budget-exceeded']);
});

test('"accept" fills in the form that the server asks for', async () => {
  const log = join(workspace(), 'answers');
  await runCases([elicitation({ ask: [elicit], log }, 'accept')]);
  expect(JSON.parse(readFileSync(log, 'utf8'))).toEqual({ action: 'accept', content: { size: 'small' } });
});

test('a workflow passes captured values on, and counts calls across repetitions', async () => {
  const steps = [
    {
      ...play(gives({ id: 7 }), gives({ id: 7 }), gives({ id: 8 })),
      expect: { outcome: 'ok' },
      capture: { id: '/structuredContent/id' },
    },
    {
      tool: 'play',
      arguments: { id: '${id}', path: 'issues/${id}', other: '${HOME}' },
      expect: {
        outcome: 'ok',
        equals_paths: { '/structuredContent': { id: '${id}', path: 'issues/7', other: '${HOME}' } },
      },
    },
  ];
  const { report } = await runCases([{ probe: 'workflow', repetitions: 3, steps }]);
  expect(report.cases[0]).toMatchObject({
    reason: 'value-mismatch',
    first_failure: 6,
    message:
      'Step 2 of repetition 3 (play) gave a result whose /structuredContent is not the expected value.',
  });
  expect(report.findings[0].evidence[0].text).toContain(
    '"arguments":{"id":8,"path":"issues/8","other":"${HOME}"}',
  );
});
