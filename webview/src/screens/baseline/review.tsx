import type { VNode } from 'preact';
import {
  gapsOf,
  HEADINGS,
  isReason,
  kindOf,
  remarksOf,
} from '../../../../server/src/formats/baseline-words.ts';
import type { BaselineChange, BaselineReport } from '../../../../server/src/formats/baseline.ts';
import type { FromBaseline } from '../../../../server/src/formats/inspector/baseline.ts';
import type { Acknowledgement, JobRequests } from '../../../../server/src/formats/job.ts';
import { count, visible } from '../../../../server/src/formats/words.ts';
import { Button, Icon, Paged } from '../../controls/button.tsx';
import { useKeptScroll } from '../../controls/scroll.ts';
import { channel } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { useKept } from '../../state.ts';

const ICONS: Record<BaselineChange['verdict'], string> = {
  regressed: 'error',
  changed: 'warning',
  removed: 'diff-removed',
  added: 'diff-added',
  fixed: 'pass',
};

export const tell = channel<never, FromBaseline>('baseline');

export function start(action: JobRequests['baseline']['action'], acknowledged: Acknowledgement[] = []): void {
  tell({ type: 'start', action, acknowledged });
}

export function Review({ job, report }: { job: JobView; report: BaselineReport }): VNode {
  // By a change's id, so that they outlive a second comparison or a refused update.
  const [typed, keep] = useKept<Record<string, string>>('baseline.reasons', {});
  const scroll = useKeptScroll(job);
  const isMeasured = report.status !== 'incomplete';
  const needing = report.changes.filter(({ needs_reason }) => needs_reason);
  const blank = needing.filter(({ id }) => !isReason(typed[id] ?? ''));
  const reasonsWith = (ids: string[], reason: string): Record<string, string> => {
    const chosen = new Set(ids);
    return Object.fromEntries(needing.map(({ id }) => [id, chosen.has(id) ? reason : (typed[id] ?? '')]));
  };
  const summary = !isMeasured
    ? 'Not everything could be measured, so nothing can be accepted yet.'
    : needing.length === 0
      ? 'Better than accepted. Update the baseline to keep it so.'
      : `${needing.length - blank.length} of ${count(needing.length, 'change')} with a reason.`;

  const draw = (change: BaselineChange): VNode => {
    const { id, verdict, subject, message, location: at, needs_reason } = change;
    const reason = typed[id] ?? '';
    return (
      <li key={id} class="baseline-change">
        <Icon name={ICONS[verdict]} label={HEADINGS[verdict]} />
        <div>
          <p class="baseline-subject">
            <strong>{visible(subject)}</strong>
            <span class="muted">
              {kindOf(change)} · {verdict} · {id}
            </span>
            {at && (
              <Button look="link" onClick={() => tell({ type: 'reveal', job: job.id, id })}>
                {visible(at.file.split('/').at(-1)!)}:{at.line}
              </Button>
            )}
          </p>
          <p>{visible(message)}</p>
          {needs_reason && isMeasured && (
            <div class="baseline-reason">
              <input
                type="text"
                placeholder="Why is this right?"
                aria-label={`Reason for ${visible(subject)}, ${id}`}
                value={reason}
                onInput={(event) => keep(reasonsWith([id], event.currentTarget.value))}
              />
              {isReason(reason) && blank.length > 0 && (
                <Button
                  look="link"
                  onClick={() =>
                    keep(
                      reasonsWith(
                        blank.map((each) => each.id),
                        reason,
                      ),
                    )
                  }
                >
                  Use for {count(blank.length, 'blank one')}
                </Button>
              )}
            </div>
          )}
        </div>
      </li>
    );
  };

  return (
    <div key={job.id} class="baseline" ref={scroll}>
      <div class="baseline-bar">
        <p role="status">{summary}</p>
        <Button look="secondary" icon="git-compare" onClick={() => start('diff')}>
          Compare again
        </Button>
        {isMeasured && (
          <Button
            look="primary"
            title="Measures again, and writes the baseline if these are still all the changes"
            disabled={blank.length > 0}
            onClick={() =>
              start(
                'update',
                needing.map(({ id }) => ({ id, reason: typed[id]! })),
              )
            }
          >
            Update the baseline
          </Button>
        )}
      </div>
      {job.finished?.error !== undefined && (
        <p class="baseline-change" role="alert">
          <Icon name="warning" />
          {isMeasured
            ? 'Nothing was written, as the changes are no longer those that you reviewed. This is the list now.'
            : visible(job.finished.error)}
        </p>
      )}
      <ul>
        {gapsOf(report).map(([what, reason, message]) => (
          <li key={reason + message} class="baseline-change">
            <Icon name="circle-slash" label="Not measured" />
            <div>
              <p class="baseline-subject">
                <strong>{visible(what)}</strong> <span class="muted">{reason}</span>
              </p>
              <p>{visible(message)}</p>
            </div>
          </li>
        ))}
        <Paged items={report.changes} draw={draw} />
      </ul>
      <Remarks report={report} />
    </div>
  );
}

export function Remarks({ report }: { report: BaselineReport }): VNode {
  return (
    <>
      {remarksOf(report).map((remark) => (
        <p key={remark} class="baseline-remark muted">
          {visible(remark)}
        </p>
      ))}
    </>
  );
}
