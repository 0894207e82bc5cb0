import './use.css';
import type { VNode } from 'preact';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import {
  caveatsOf,
  headlineOf,
  qualifiedName,
  type ImportSummary,
} from '../../../../server/src/formats/import-words.ts';
import { Button } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Findings } from '../../controls/findings.tsx';
import { useKeptScroll } from '../../controls/scroll.ts';
import type { JobView, ListedFinding } from '../../job-view.ts';
import { state } from '../../state.ts';
import { Notes } from '../overview/outcome.tsx';
import { ExampleLinks, sendToUse, ToolTable } from './tools.tsx';

const NAMED_FILES = 3;

/** The last import: what agents did with each tool. */
export function RealUse(): VNode {
  const job = state.jobs.findLast(({ kind }) => kind === 'import');
  const scroll = useKeptScroll(job);
  const report = job?.events.find((event) => event.type === 'imported')?.report;
  if (!job || !report || report.calls === 0) return <Nothing job={job} />;
  return (
    <div key={job.id} class="use" ref={scroll}>
      <div class="use-bar">
        <p>{headlineOf(report)}</p>
        <Button look="secondary" icon="folder-opened" onClick={() => sendToUse({ type: 'import' })}>
          Import…
        </Button>
      </div>
      {caveatsOf(report, NAMED_FILES).map((text) => (
        <p key={text} class="muted caveat">
          {text}
        </p>
      ))}
      <Notes notes={job.notes} />
      <ToolTable job={job} tools={report.tools} />
      <section aria-label="Findings">
        <Findings job={job} findings={job.findings} extra={(finding) => examplesOf(job, report, finding)} />
      </section>
    </div>
  );
}

function examplesOf(job: JobView, { tools }: ImportSummary, { cause }: ListedFinding): VNode | null {
  const index = tools.findIndex((use) => !use.builtin && qualifiedName(use) === cause);
  return index < 0 ? null : <ExampleLinks job={job} use={tools[index]!} index={index} />;
}

function Nothing({ job }: { job: JobView | undefined }): VNode {
  if (job && !job.finished) return <p class="empty">The report appears when every file has been read.</p>;
  const fault = job?.finished?.exit_code === EXIT.cancelled ? undefined : job?.finished?.error;
  return (
    <EmptyState
      icon={fault ? 'error' : 'history'}
      title={fault ? 'Nothing was imported' : 'See what agents really did with your tools'}
      text={
        fault ??
        'Import Claude Code sessions, OpenAI logs, ATIF or OpenTelemetry spans. For any other host, put "mcp-assay record --" before the command of your server in its configuration.'
      }
    >
      <Button look="primary" icon="folder-opened" onClick={() => sendToUse({ type: 'import' })}>
        Import transcripts
      </Button>
    </EmptyState>
  );
}
