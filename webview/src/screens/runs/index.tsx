import type { VNode } from 'preact';
import type { Finding } from '../../../../server/src/formats/finding.ts';
import type { Offer } from '../../../../server/src/formats/inspector/runs.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Findings } from '../../controls/findings.tsx';
import { useKeptScroll } from '../../controls/scroll.ts';
import { navigate, state, useArrival, useKept } from '../../state.ts';
import { triaged } from '../triage/texts.ts';
import { boardOf, lastJob } from './board.ts';
import { Grid } from './grid.tsx';
import { Past } from './past.tsx';
import { Caveats, Progress } from './progress.tsx';
import { Setup, useRunForm } from './setup.tsx';
import { KeyOffer, NoFolder, Stopped } from './shared.tsx';
import { sendToRuns, useOffer } from './store.ts';

const TITLE = 'See whether a model can use this server';
const TEXT = 'A run starts the server and gives a model each of your cases.';

export function Runs(): VNode {
  const offer = useOffer();
  const [isPast, setPast] = useKept('runs.past', false);
  useArrival('runs', () => setPast(false));
  const scroll = useKeptScroll();
  if (!offer || !state.trusted) return <NoFolder icon="run-all" title={TITLE} text={TEXT} />;
  if (offer.cases.length === 0 && !offer.fault && !lastJob('run')) {
    const isDrafting = state.jobs.some(({ kind, finished }) => kind === 'draft' && !finished);
    return (
      <EmptyState
        icon="run-all"
        title={TITLE}
        text="A case is a request in a user's words, with what must and must not happen. This folder has none yet. Have a model draft a suite from the catalog, or ask it something and save that."
      >
        <Button
          look="primary"
          icon="sparkle"
          disabled={isDrafting}
          onClick={() => sendToRuns({ type: 'draft' })}
        >
          Draft cases
        </Button>
        <Button look="link" icon="comment" onClick={() => navigate({ screen: 'ask' })}>
          Ask a model
        </Button>
      </EmptyState>
    );
  }
  const other = isPast ? 'Back to the cases' : 'Past runs';
  return (
    <div class="runs" ref={scroll}>
      <div class="run-switch">
        <Button
          look="tool"
          icon={isPast ? 'close' : 'history'}
          title={other}
          onClick={() => setPast(!isPast)}
        >
          {other}
        </Button>
      </div>
      {isPast ? <Past opened={() => setPast(false)} /> : <Cases offer={offer} />}
    </div>
  );
}

function Cases({ offer }: { offer: Offer }): VNode {
  // Those left out are kept, so that a new case starts ticked.
  const [ids, setUnticked] = useKept<string[]>('runs.unticked', []);
  const [form, change] = useRunForm();
  const unticked = new Set(ids);
  const { cases, fault } = offer;
  const job = lastJob('run');
  const tickOnly = (wanted: string[]): void =>
    setUnticked(cases.map(({ case_id }) => case_id).filter((id) => !wanted.includes(id)));
  // Those that no trial led to: on a server that did not start, or on the cases themselves.
  const others = job ? triaged(job.findings, job.finished ? boardOf(job).judged : []).others : [];
  const isError = ({ severity }: Finding): boolean => severity === 'error';
  return (
    <>
      <Setup offer={offer} chosen={cases.filter(({ case_id }) => !unticked.has(case_id))} />
      {fault && fault !== job?.finished?.error && (
        <div class="entry" role="alert">
          <Icon name="error" />
          <p class="message">{fault}</p>
        </div>
      )}
      {job && (
        <>
          <Stopped job={job} cap={form.cap} setCap={(cap) => change({ cap })} />
          <Findings job={job} findings={others.filter(isError)} />
          <KeyOffer job={job} />
          <Progress job={job} tickOnly={tickOnly} />
        </>
      )}
      <Grid cases={cases} job={job} unticked={unticked} setUnticked={setUnticked} />
      {job && <Caveats job={job} />}
      {job?.finished && <Findings job={job} findings={others.filter((each) => !isError(each))} />}
    </>
  );
}
