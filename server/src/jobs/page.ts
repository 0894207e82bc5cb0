import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Cassettes } from '../agent/cassettes.ts';
import { PortablePaths } from '../agent/portable-paths.ts';
import { InputError } from '../formats/errors.ts';
import { FORMATS } from '../formats/names.ts';
import type { RunReport } from '../formats/run-report.ts';
import type { TrialEvent } from '../formats/trial.ts';
import type { Bundle, Payloads } from '../report/html.ts';
import { findingsIn, type Report } from '../report/kinds/index.ts';

export async function readBundle(): Promise<Bundle> {
  // "imports" in package.json finds them from the sources, the npm package and the extension alike.
  const read = (name: string): Promise<string> =>
    readFile(createRequire(import.meta.url).resolve(`#page/${name}`), 'utf8');
  return { script: await read('page.js'), style: await read('page.css') };
}

export async function payloadsOf(report: Report, root: string): Promise<Payloads> {
  return {
    findings: findingsIn(report),
    traces: report.format === FORMATS.run ? await tracesOf(report, root) : undefined,
  };
}

async function tracesOf(
  { trials, environment: { recorded } }: RunReport,
  root: string,
): Promise<TrialEvent[][]> {
  const [cassettes, paths] = [new Cassettes(root), PortablePaths.ofWorkspace(root)];
  const traces: TrialEvent[][] = [];
  for (const { cassette: file, case_id } of trials) {
    const cassette =
      file === undefined ? undefined : await cassettes.read(resolve(root, file)).catch(unlessGone);
    // One that was recorded again since shows another trial than the one that was judged.
    const at = cassette?.start.recorded_at ?? '';
    const isOwn =
      cassette?.start.case_id === case_id && recorded && at >= recorded.first && at <= recorded.last;
    traces.push(isOwn ? (JSON.parse(paths.hideIn(JSON.stringify(cassette.events))) as TrialEvent[]) : []);
  }
  return traces;
}

/** The page says which trials lack their events. */
function unlessGone(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}
