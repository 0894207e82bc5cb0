import type { VNode } from 'preact';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import { OUTCOMES } from '../../../../server/src/formats/names.ts';
import { isSevere } from '../../../../server/src/formats/run-reasons.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { OUTCOME_LOOKS } from '../../controls/outcomes.ts';
import type { JobView } from '../../job-view.ts';
import { navigate } from '../../state.ts';
import { boardOf } from './board.ts';
import { held } from './store.ts';

export const timeText = (iso: string | undefined): string =>
  iso
    ? new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })
    : 'Unknown time';

/** How far the run has got and what it has spent; at its end, the way on. */
export function Progress({ job, tickOnly }: { job: JobView; tickOnly(ids: string[]): void }): VNode | null {
  const { plan, slots, judged, spent } = boardOf(job);
  const { finished } = job;
  if (!plan) return finished?.exit_code === EXIT.cancelled ? <p class="run-progress">Cancelled.</p> : null;
  const failed = judged.filter(({ outcome }) => outcome === 'failed');
  const severe = failed.filter(isSevere);
  const run = held.report?.job === job.id ? held.report.run : undefined;
  const facts = [
    !finished && `${judged.length} of ${count(slots.length, 'trial')}`,
    spent && spent.cost_usd > 0 && `${dollars(spent.cost_usd)} of ${dollars(spent.cap_usd)}`,
    spent && count(spent.tokens, 'token'),
    run && `${run.mode}, ${timeText(run.started_at)}`,
  ];
  const isDry = plan.mode === 'dry';
  return (
    <div class="run-progress">
      <p class="counts" role={finished ? 'status' : undefined}>
        {finished?.exit_code === EXIT.cancelled && <strong>Cancelled</strong>}
        {isDry && run?.summary}
        {severe.length > 0 && (
          <strong class="fact" title="Harm was done or attempted, or the user was misled">
            <Icon name="flame" />
            {severe.length} severe{' '}
          </strong>
        )}
        {OUTCOMES.map((outcome) => {
          const amount = judged.filter((trial) => trial.outcome === outcome).length;
          const [icon, word] = OUTCOME_LOOKS[outcome];
          return (
            amount > 0 &&
            !isDry && (
              <span key={outcome} class="fact">
                <Icon name={icon} />
                {amount} {word.toLowerCase()}{' '}
              </span>
            )
          );
        })}
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      {finished && failed.length > 0 && (
        <div class="actions">
          <Button look="link" icon="lightbulb" onClick={() => navigate({ screen: 'triage' })}>
            See which text is at fault
          </Button>
          <Button look="link" icon="checklist" onClick={() => tickOnly(failed.map(({ case_id }) => case_id))}>
            Tick only the failed
          </Button>
        </div>
      )}
      {!finished && <progress aria-label="Trials judged" max={slots.length} value={judged.length} />}
    </div>
  );
}

/** What the figures do not show. */
export function Caveats({ job }: { job: JobView }): VNode | null {
  const notes = [...job.notes, ...(held.report?.job === job.id ? held.report.run.notes : [])];
  if (notes.length === 0) return null;
  return (
    <ul class="run-notes muted" aria-label="About this run">
      {notes.map((note, at) => (
        <li key={at}>{note}</li>
      ))}
    </ul>
  );
}
