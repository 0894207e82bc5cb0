import { groupBy } from '../../../server/src/formats/lists.ts';
import { capitalised } from '../../../server/src/formats/words.ts';
import '../screens/overview/overview.css';
import '../screens/use/use.css';
import type { VNode } from 'preact';
import type { PagePart } from '../../../server/src/formats/inspector/page.ts';
import { Icon, Paged } from '../controls/button.tsx';
import { Findings } from '../controls/findings.tsx';
import type { JobView } from '../job-view.ts';
import { NotMeasuredList } from '../screens/overview/outcome.tsx';
import { ReadinessAreas } from '../screens/overview/readiness.tsx';
import { Grid } from '../screens/runs/grid.tsx';
import { ToolTable } from '../screens/use/tools.tsx';

const ICONS = {
  pass: ['passed', 'fixed', 'won'],
  error: ['failed', 'regressed', 'breaking', 'lost'],
  warning: ['errored', 'invalid', 'incomplete', 'review', 'changed', 'removed', 'new'],
  'circle-slash': ['skipped', 'cancelled', 'unmeasured'],
};

export function iconOf(status: string): string {
  return Object.entries(ICONS).find(([, statuses]) => statuses.includes(status))?.[0] ?? 'info';
}

/** One report: its verdict, its cases or changes, then its findings. */
export function Summary({ part, job }: { part: PagePart; job: JobView }): VNode {
  const { verdict, summary, rows, trials, traces, tools, readiness, not_measured = [] } = part;
  const cases = [...groupBy([...(trials ?? []).entries()], ([, { case_id }]) => case_id)].map(
    ([case_id, [first]]) => {
      const [index, { category }] = first!;
      const start = traces?.[index]?.[0];
      return {
        case_id,
        category,
        request: start?.type === 'trial' ? start.request : (category ?? ''),
        isFixed: false,
      };
    },
  );
  return (
    <div class="overview" tabIndex={0}>
      <section aria-label="Results">
        <div class="entry">
          <Icon name={iconOf(verdict)} />
          <p>
            <strong>{capitalised(verdict)}:</strong> {summary}
          </p>
        </div>
        {cases.length > 0 && <Grid cases={cases} job={job} unticked={new Set()} />}
        {tools && <ToolTable job={job} tools={tools} />}
        {job.findings.length > 0 && <h2>Findings</h2>}
        <Findings job={job} findings={job.findings} />
        {[...groupBy(rows, ({ section }) => section)].map(([section, own]) => (
          <div key={section}>
            <h2>{section}</h2>
            <ul>
              <Paged items={own} draw={(row) => <Row {...row} />} />
            </ul>
          </div>
        ))}
        <NotMeasuredList entries={not_measured} />
      </section>
      <div class="measures">{readiness && <ReadinessAreas {...readiness} />}</div>
    </div>
  );
}

function Row({ status, name, message }: PagePart['rows'][number]): VNode {
  return (
    <li class="entry">
      <Icon name={iconOf(status)} />
      <div>
        <p class="message">
          <strong>{name}</strong> <span class="muted">{status}</span>
        </p>
        {message && <p class="remedy">{message}</p>}
      </div>
    </li>
  );
}
