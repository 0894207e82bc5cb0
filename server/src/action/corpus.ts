import { info, setFailed, setOutput, summary } from '@actions/core';
import { checkEvidence } from '../jobs/corpus/check.ts';
import { corpusCheckText } from '../report/corpus.ts';
import { text } from './inputs.ts';

/** Says only what `corpus check` does: fixed words, counts and verdicts. */
export async function checkCorpus(): Promise<void> {
  const paths = { targets: text('targets'), corpus: text('corpus'), evidence: text('evidence') };
  const { exitCode, report } = await checkEvidence({ root: process.cwd(), ...paths });
  const outputs = {
    'evidence-valid': report.valid,
    passed: report.passed,
    'exit-code': exitCode,
    observations: report.counts?.observed ?? '',
    population: report.counts?.population ?? '',
  };
  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
  const verdict = corpusCheckText(report);
  await summary.addRaw(`### Corpus evidence\n\n${verdict}`).write();
  (report.passed ? info : setFailed)(verdict.trimEnd());
  process.exitCode = exitCode;
}
