import './patch.css';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import type { Work } from '../../../../server/src/formats/inspector/patch.ts';
import { ceilingText } from '../../../../server/src/formats/inspector/runs.ts';
import { DEFAULT_CAP_USD } from '../../../../server/src/formats/limits.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Tabs } from '../../controls/tabs.tsx';
import type { JobView } from '../../job-view.ts';
import { state, useArrival, useKept } from '../../state.ts';
import { boardOf } from '../runs/board.ts';
import { useRunForm } from '../runs/setup.tsx';
import { KeyOffer, Stopped } from '../runs/shared.tsx';
import { held, useOffer } from '../runs/store.ts';
import { partAt } from '../triage/texts.ts';
import { Steps } from './steps.tsx';
import { desk, sendToPatch } from './store.ts';
import { Texts } from './texts.tsx';
import { Cases, FirstFlip, ProvenCases, Verdict } from './verdict.tsx';
import { jobOf, jobsOf, reportsOf, versionsOf, type Version } from './versions.ts';

const DOING: Record<string, string> = { describe: 'Drafting', try: 'Trying', improve: 'Improving' };

export function Patch(): VNode {
  const { work } = desk;
  if (work && state.trusted) return <Desk key={work.id} work={work} />;
  return (
    <EmptyState
      icon="beaker"
      title="Measure a description before you change it"
      text="Choose “Draft a description” or “Try this patch” on a finding. Your cases then run with and without the new text."
      needsTrust
    >
      <Button look="primary" icon="wand" onClick={() => sendToPatch({ type: 'chooseTool' })}>
        Improve a description…
      </Button>
    </EmptyState>
  );
}

/** The author's own words, and the version in view. That choice holds until the next visit or set of drafts. */
interface View {
  work?: string;
  own?: string;
  chosen?: string;
  since?: string;
}

function Desk({ work }: { work: Work }): VNode {
  const { topic, applied, toolsFile } = work;
  const offer = useOffer();
  const [form, changeForm] = useRunForm();
  const root = useRef<HTMLDivElement>(null);
  useArrival('patch', () =>
    root.current?.querySelector<HTMLElement>('.patch-steps button')?.focus({ preventScroll: true }),
  );

  const [kept, keep] = useKept<View>('patch.view', {});
  const view = kept.work === work.id ? kept : {};
  const versions = versionsOf(work, view.own);
  const firstDraft = versions.find(({ author }) => author !== undefined);
  const since = `${work.visit} ${firstDraft?.id}`;
  const jobs = jobsOf(work);
  const running = jobs.findLast(({ finished }) => !finished);
  const last = jobs.at(-1);
  const isDone = applied?.outcome === 'applied';
  const version =
    versions.find(({ text }) => isDone && text === applied.text) ??
    versions.find(({ id }) => view.since === since && id === view.chosen) ??
    (topic.offered === undefined || work.drafted === work.visit ? firstDraft : undefined) ??
    versions[0];
  const choose = (chosen: string, own = view.own): void => keep({ work: work.id, own, chosen, since });

  const placed = version?.placed ?? versions.find((each) => each.placed)?.placed;
  const before = placed ? String(placed.change.before ?? '') : topic.before;
  const trying = jobOf(work, 'try');
  const live = trying && !trying.finished && work.tried === version?.text ? trying : undefined;
  const proof = live ? undefined : version?.proof;
  const improved = last && reportsOf(last).improved;

  return (
    <div class="patch" ref={root}>
      <div class="patch-head">
        <h3>
          {topic.tool ?? 'The tool that most failures are blamed on'}{' '}
          <span class="muted">{partAt(`/tools/0${topic.pointer}`)}</span>
        </h3>
        {placed ? <Source placed={placed} /> : toolsFile && <span class="muted">{toolsFile}</span>}
        {topic.problems.map((problem, at) => (
          <p key={at} class="muted">
            {problem}
          </p>
        ))}
        {improved && !improved.confirmation && <p role="status">{improved.summary}</p>}
      </div>
      {versions.length > 1 && !isDone && (
        <Tabs label="Versions" tabs={versions} value={version!.id} set={choose} />
      )}
      <Texts
        before={before}
        version={version}
        write={running || isDone || topic.tool === undefined ? undefined : (own) => choose('own', own)}
      />
      {proof && (
        <Verdict proof={proof}>
          {toolsFile !== undefined && (
            <p class="muted">Calls were stubbed, so no step could build on a real result.</p>
          )}
          <div class="actions">
            <FirstFlip proof={proof} />
            {proof.comparison.verdict === 'unclear' && !running && !isDone && <MoreCases />}
          </div>
        </Verdict>
      )}
      {applied && applied.text === version?.text && (
        <p class="patch-applied fact" role="status">
          <Icon name={isDone ? 'check' : 'warning'} />
          {isDone ? 'Applied.' : 'Not applied: that text has changed in the source since.'}
        </p>
      )}
      {offer?.cases.every(({ isFixed }) => isFixed) &&
        !offer.fault &&
        topic.tool !== undefined &&
        !running &&
        !isDone && (
          <div class="actions patch-no-cases">
            No case asks a model, so nothing can be tried yet. <MoreCases isFirst />
          </div>
        )}
      <Steps work={work} offer={offer} before={before} version={version} running={running} />
      {last && <Progress job={last} />}
      {last && <Stopped job={last} cap={form.cap} setCap={(cap) => changeForm({ cap })} />}
      {last && <KeyOffer job={last} />}
      {live && boardOf(live).plan && <Cases job={live} slots={boardOf(live).slots} />}
      {proof && <ProvenCases proof={proof} />}
      {last && last.notes.length > 0 && (
        <ul class="run-notes muted" aria-label="Notes">
          {last.notes.map((note, at) => (
            <li key={at}>{note}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

function MoreCases({ isFirst }: { isFirst?: boolean }): VNode {
  return (
    <span class="patch-more-cases">
      <Button
        look="link"
        icon="add"
        title="For this tool and its look-alikes, in a new file"
        onClick={() => sendToPatch({ type: 'draftCases' })}
      >
        {isFirst ? 'Draft cases…' : 'Draft cases to settle it…'}
      </Button>
      <span class="muted">{ceilingText(held.models.ask, DEFAULT_CAP_USD)}</span>
    </span>
  );
}

function Source({ placed: { job, change } }: { placed: NonNullable<Version['placed']> }): VNode | null {
  const { location, after } = change;
  if (!location) return null;
  return (
    <Button
      look="link"
      icon="go-to-file"
      title={`Go to ${location.file}`}
      onClick={() => sendToPatch({ type: 'reveal', job: job.id, text: String(after) })}
    >
      {location.file.split(/[\\/]/).at(-1)}:{location.line}
    </Button>
  );
}

function Progress({ job }: { job: JobView }): VNode | null {
  if (job.finished)
    return job.finished.exit_code === EXIT.cancelled ? <p class="run-progress">Cancelled.</p> : null;
  const { slots, spent } = boardOf(job);
  const judged = slots.filter(({ report }) => report).length;
  const isPlaying = judged < slots.length;
  const facts = [
    isPlaying ? `${judged} of ${count(slots.length, 'trial')}` : job.step?.text,
    spent && spent.cost_usd > 0 && `${dollars(spent.cost_usd)} of ${dollars(spent.cap_usd)}`,
    spent && count(spent.tokens, 'token'),
  ];
  return (
    <div class="run-progress">
      <p class="counts">
        <span class="fact">
          <Icon name="loading" spin />
          {DOING[job.kind]}
        </span>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      {isPlaying && <progress aria-label="Trials judged" max={slots.length} value={judged} />}
    </div>
  );
}
