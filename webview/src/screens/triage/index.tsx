import './triage.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { isSevere } from '../../../../server/src/formats/run-reasons.ts';
import type { TrialReport } from '../../../../server/src/formats/run-report.ts';
import { clip, count } from '../../../../server/src/formats/words.ts';
import { Button, Icon, Paged, Toggle } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Findings } from '../../controls/findings.tsx';
import { useKeptScroll } from '../../controls/scroll.ts';
import { send } from '../../editor.ts';
import type { JobView, ListedFinding } from '../../job-view.ts';
import { navigate, redraw, state } from '../../state.ts';
import { boardOf, lastJob, reasonText, showTrace } from '../runs/board.ts';
import { shortName } from '../runs/shared.tsx';
import { triaged, wordsAt, type FaultyText, type Triaged } from './texts.ts';

const FIRST_TRIALS = 3;
const QUOTED = 600;

export function Triage(): VNode {
  const job = lastJob('run');
  const judged = job ? boardOf(job).judged : [];
  const scroll = useKeptScroll(job);
  const found = useMemo(
    () => triaged(job?.findings ?? [], judged),
    [job, job?.findings.length, job?.finished],
  );
  const failed = judged.filter(({ outcome }) => outcome === 'failed').length;
  if (!job?.finished || found.texts.length + found.unexplained.length === 0)
    return <Nothing job={job} failed={failed} />;
  const measured = failed + judged.filter(({ outcome }) => outcome === 'passed').length;
  return (
    <div key={job.id} class="triage" ref={scroll}>
      <div class="triage-bar">
        <p>
          {measured > 0 ? `${failed} of ${count(measured, 'trial')} failed.` : 'No trial was measured.'}{' '}
          <span class="muted">Mend a text, then run again to see whether that helped.</span>
        </p>
        <Button
          look="secondary"
          icon="debug-rerun"
          title="Save, rebuild and run the same cases"
          onClick={() => send({ type: 'rerun' })}
        >
          Run again
        </Button>
      </div>
      <ul>
        <Paged
          items={found.texts}
          draw={(text) => <Text key={text.key} text={text} job={job} found={found} />}
        />
      </ul>
      {found.unexplained.length > 0 && (
        <section class="faulty-text" aria-label="Other failures">
          <h3>
            Other failures <span class="muted">no finding stands for these</span>
          </h3>
          <div class="unexplained">
            <Trials job={job} trials={found.unexplained} />
          </div>
        </section>
      )}
      {found.others.length > 0 && (
        <section class="faulty-text" aria-label="Other findings">
          <h3>
            Other findings <span class="muted">these may bear on the failures</span>
          </h3>
          <Findings job={job} findings={found.others} />
        </section>
      )}
    </div>
  );
}

function Nothing({ job, failed }: { job?: JobView; failed: number }): VNode {
  const judged = job ? boardOf(job).judged : [];
  const passed = judged.filter(({ outcome }) => outcome === 'passed').length;
  const rest = judged.length > passed ? ` ${judged.length - passed} more did not count.` : '';
  const [icon, title, text] = !job
    ? [
        'lightbulb',
        'Find the text that misleads a model',
        'After a run, each failure shows here under the description or parameter that caused it.',
      ]
    : !job.finished
      ? [
          'run-all',
          'The run is under way',
          `${count(failed, 'trial')} failed so far. They are sorted by cause when it ends.`,
        ]
      : passed > 0
        ? ['pass', 'No trial failed', `${count(passed, 'trial')} passed.${rest}`]
        : [
            'circle-slash',
            'Nothing was measured',
            'No trial of the last run passed or failed. Runs says why.',
          ];
  return (
    <EmptyState icon={icon} title={title} text={text}>
      <Button look="primary" icon="run-all" onClick={() => navigate({ screen: 'runs' })}>
        Go to Runs
      </Button>
    </EmptyState>
  );
}

interface TextProps {
  text: FaultyText<ListedFinding>;
  job: JobView;
  found: Triaged<ListedFinding>;
}

function Text({ text: { tool, part, findings, failures }, job, found }: TextProps): VNode {
  const words = state.catalog && wordsAt(state.catalog.catalog.tools, findings[0]!);
  // The heading names the tool.
  const unnamed = useMemo(() => findings.map((finding) => ({ ...finding, tool: undefined })), [findings]);
  const extra = (finding: ListedFinding): VNode => {
    const trials = found.trialsOf(finding);
    const isAll = finding.open.trials ?? false;
    return (
      <div class="blamed">
        <Trials job={job} trials={isAll ? trials : trials.slice(0, FIRST_TRIALS)} />
        {trials.length > FIRST_TRIALS && (
          <Toggle open={isAll} set={(open) => ((finding.open.trials = open), redraw())}>
            {count(trials.length - FIRST_TRIALS, 'more trial')}
          </Toggle>
        )}
      </div>
    );
  };
  return (
    <li class="faulty-text">
      <h3>
        {tool ?? 'No single text'} <span class="muted">{part}</span>{' '}
        {failures > 0 && <span class="badge">{count(failures, 'failure')}</span>}
      </h3>
      {words !== undefined && (
        <blockquote class={words ? undefined : 'muted'}>
          {clip(words, QUOTED) || 'It has no description.'}
        </blockquote>
      )}
      <Findings job={job} findings={unnamed} extra={extra} />
    </li>
  );
}

function Trials({ job, trials }: { job: JobView; trials: TrialReport[] }): VNode {
  const { models, slots } = boardOf(job);
  const hasRepeats = slots.some(({ repeat }) => repeat > 1);
  const draw = (trial: TrialReport): VNode => {
    const { case_id, model, repeat, reason, message, violations } = trial;
    const facts = [
      models.length > 1 && shortName(model),
      hasRepeats && `repeat ${repeat}`,
      reasonText(reason) || 'passed after a repair',
      violations.join(', '),
    ];
    return (
      <li key={`${case_id} ${model} ${repeat}`}>
        <Button look="link" icon="list-tree" title="Show its trace" onClick={() => showTrace(job, trial)}>
          {case_id}
        </Button>
        {isSevere(trial) && <Icon name="flame" label="Severe" />}
        <span class="muted" title={message}>
          {facts.filter(Boolean).join(' · ')}
        </span>
      </li>
    );
  };
  return (
    <ul class="trials">
      <Paged items={trials} draw={draw} />
    </ul>
  );
}
