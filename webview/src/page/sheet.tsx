import { capitalised } from '../../../server/src/formats/words.ts';
import '../shell/shell.css';
import type { VNode } from 'preact';
import type { Page, PagePart } from '../../../server/src/formats/inspector/page.ts';
import { Icon } from '../controls/button.tsx';
import { Guard } from '../controls/guard.tsx';
import { Tabs } from '../controls/tabs.tsx';
import type { JobView } from '../job-view.ts';
import { Trace } from '../screens/trace/index.tsx';
import { Triage } from '../screens/triage/index.tsx';
import { state, useKept } from '../state.ts';
import { iconOf, Summary } from './summary.tsx';

/** A tab for each report, and for a run two more. */
export function Sheet({ page, jobs }: { page: Page; jobs: JobView[] }): VNode {
  const { parts, server, verdict, generator, hasPayloads } = page;
  const [chosen, choose] = useKept(
    'page.part',
    Math.max(
      0,
      parts.findIndex((part) => part.verdict !== 'passed'),
    ),
  );
  const [screen, setScreen] = useKept('screen', 'overview');
  const tabs = parts.flatMap((part, index) => {
    const alike = parts.filter(({ job }) => job === part.job);
    const number = alike.length > 1 ? ` ${alike.indexOf(part) + 1}` : '';
    return screensOf(part).map(([id, title]) => ({ id: `${index} ${id}`, title: title + number }));
  });
  const tab = tabs.find(({ id }) => id === `${chosen} ${screen}`)!;
  const [part, job] = [parts[chosen]!, jobs[chosen]!];
  // The inspector's screens show the last job of a kind.
  state.jobs = [job];
  const set = (id: string): void => {
    const [index, name] = id.split(' ');
    choose(Number(index));
    setScreen(name!);
  };
  return (
    <>
      <header>
        <div class="identity">
          <h1>{server ?? 'Report'}</h1>
          <span class="fact">
            <Icon name={iconOf(verdict)} />
            {capitalised(verdict)}
          </span>
          <span class="muted">
            {generator} · {hasPayloads ? 'with' : 'without'} payloads
          </span>
        </div>
      </header>
      <main>
        <Tabs label="Reports" tabs={tabs} value={tab.id} set={set} />
        <div class="screen" role="tabpanel" aria-label={tab.title}>
          <Guard key={tab.id}>
            {screen === 'trace' && <Absent part={part} />}
            {screen === 'trace' ? (
              <Trace />
            ) : screen === 'triage' ? (
              <Triage />
            ) : (
              <Summary part={part} job={job} />
            )}
          </Guard>
        </div>
      </main>
    </>
  );
}

function screensOf({ job, trials = [] }: PagePart): [id: string, title: string][] {
  const screens: [string, string][] = [['overview', capitalised(job)]];
  if (trials.some(({ outcome, repaired }) => outcome === 'failed' || repaired))
    screens.push(['triage', 'Triage']);
  if (trials.length > 0) screens.push(['trace', 'Trace']);
  return screens;
}

function Absent({ part: { traces, trials = [] } }: { part: PagePart }): VNode | null {
  const lacking = trials.filter(({ checks }, index) => checks && !traces?.[index]?.length).length;
  if (lacking === 0) return null;
  return (
    <div class="entry">
      <Icon name="info" />
      <p class="muted">
        {traces
          ? `The events of ${lacking} of the trials are missing: no cassette of this run was found for them.`
          : 'This page holds verdicts only. "mcp-assay report --payloads" adds what the model and the server said.'}
      </p>
    </div>
  );
}
