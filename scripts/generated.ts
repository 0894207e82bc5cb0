import * as z from 'zod';
import { Baseline, BaselineReport, BaselineStatus } from '../server/src/formats/baseline.ts';
import { Case, Suite } from '../server/src/formats/case.ts';
import { Snapshot } from '../server/src/formats/catalog.ts';
import { ClaimsReport } from '../server/src/formats/claims.ts';
import { Config } from '../server/src/formats/config.ts';
import { Corpus, CorpusCheck, CorpusTargets, Verification } from '../server/src/formats/corpus.ts';
import { DiffReport } from '../server/src/formats/diff.ts';
import { DraftReport, ReviewReport, SavedCaseReport } from '../server/src/formats/drafting.ts';
import { JobEvent } from '../server/src/formats/events.ts';
import { FindingsReport } from '../server/src/formats/finding.ts';
import { GateReport, PublishReport } from '../server/src/formats/gate.ts';
import { ImportReport } from '../server/src/formats/import-report.ts';
import { Overlay } from '../server/src/formats/overlay.ts';
import { ProbeManifest } from '../server/src/formats/probe-manifest.ts';
import { ProbeReport } from '../server/src/formats/probe-report.ts';
import { RunReport } from '../server/src/formats/run-report.ts';
import { ApplyReport, ImproveReport, TryReport } from '../server/src/formats/try-report.ts';
import { Verifications, VerifyReport } from '../server/src/formats/verification.ts';
import { ALL_RULES } from '../server/src/jobs/rules.ts';
import { ruleIndex, rulePage } from '../server/src/report/rule-page.ts';

export const GENERATED_FOLDERS = ['docs/rules', 'schemas'];

const SCHEMAS: Record<string, z.ZodType> = {
  'mcp-assay': Config,
  catalog: Snapshot,
  case: Case,
  suite: Suite,
  findings: FindingsReport,
  'review-report': ReviewReport,
  'draft-report': DraftReport,
  'saved-case': SavedCaseReport,
  'probe-manifest': ProbeManifest,
  'probe-report': ProbeReport,
  'run-report': RunReport,
  'import-report': ImportReport,
  overlay: Overlay,
  'try-report': TryReport,
  'improve-report': ImproveReport,
  'apply-report': ApplyReport,
  claims: ClaimsReport,
  diff: DiffReport,
  gate: GateReport,
  publish: PublishReport,
  baseline: Baseline,
  'baseline-diff': BaselineReport,
  'baseline-status': BaselineStatus,
  verifications: Verifications,
  verify: VerifyReport,
  corpus: Corpus,
  'corpus-targets': CorpusTargets,
  'corpus-verification': Verification,
  'corpus-check': CorpusCheck,
  'trace-event': JobEvent,
};

/** The text of each file that derives from the formats and the rule registry, by its path. */
export function generatedFiles(): Map<string, string> {
  const files = new Map([['docs/rules/README.md', ruleIndex(ALL_RULES)]]);
  for (const rule of ALL_RULES) files.set(`docs/rules/${rule.id}.md`, rulePage(rule));
  for (const [name, shape] of Object.entries(SCHEMAS)) {
    const schema = z.toJSONSchema(shape, { target: 'draft-7', io: 'input' });
    files.set(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
  }
  return files;
}
