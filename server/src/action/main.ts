// The steps of action.yml and actions/corpus/action.yml: node dist/action.js STEP
import { setFailed, setOutput } from '@actions/core';
import { EXIT } from '../formats/errors.ts';
import { failure } from '../jobs/run-job.ts';
import { printable } from '../report/printable.ts';

const STEPS: Record<string, () => Promise<unknown>> = {
  withhold: async () => (await import('./environment.ts')).findTokenHolders(),
  measure: async () => (await import('./measure.ts')).measure(),
  publish: async () => (await import('./publish.ts')).publish(),
  corpus: async () => (await import('./corpus.ts')).checkCorpus(),
};

try {
  await STEPS[process.argv[2]!]!();
} catch (error) {
  setOutput('passed', false);
  setOutput('exit-code', EXIT.badInput);
  setFailed(printable(failure(error).error!));
  process.exitCode = EXIT.badInput;
}
