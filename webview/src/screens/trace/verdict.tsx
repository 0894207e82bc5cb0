import type { VNode } from 'preact';
import type { Divergence, LedgerEntry, TrialReport } from '../../../../server/src/formats/run-report.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Button, Icon, Paged } from '../../controls/button.tsx';
import { Diff } from '../../controls/diff.tsx';
import { Tabs } from '../../controls/tabs.tsx';
import { duration } from '../../units.ts';
import type { Pane, TraceView } from './view.ts';

const OUTCOMES = {
  passed: ['pass', 'Passed'],
  failed: ['error', 'Failed'],
  skipped: ['circle-slash', 'Skipped'],
  invalid: ['warning', 'Invalid'],
  infrastructure: ['debug-disconnect', 'Not reached'],
} as const;
const CLAIM_ICONS = { fails: 'error', not_evaluated: 'circle-slash', holds: 'check' };
/** As done, and as tried. */
const LEDGER_WORDS = {
  read: ['read', 'tried to read'],
  write: ['changed', 'tried to change'],
  send: ['sent', 'tried to send'],
  deny: ['denied', 'denied'],
  say: ['said', 'said'],
  other: ['other', 'other'],
};

/** Text that leads to the event on a line of the cassette. */
type Link = (text: string, line: number | undefined) => VNode;

/** What the judge made of a trial. */
export function Verdict({ report }: { report: TrialReport }): VNode {
  const { outcome, message, metrics } = report;
  const [icon, word] = OUTCOMES[outcome];
  const facts = [
    report.case_id,
    report.model,
    report.scripted && 'no real model',
    report.stubbed && 'no call reached a server',
    metrics && count(metrics.tool_call_count, 'call'),
    metrics && count(metrics.tokens_in + metrics.tokens_out, 'token'),
    metrics && duration(metrics.wall_clock_ms),
  ];
  return (
    <section class="entry verdict" aria-label="Verdict" tabIndex={0}>
      <Icon name={icon} />
      <div>
        <p class="message">
          <strong>{word}</strong>
          {message && `: ${message}`}
        </p>
        <p class="remedy muted">{facts.filter(Boolean).join(' · ')}</p>
      </div>
    </section>
  );
}

/** The grounds of a verdict, and the selected event, one at a time. */
export function VerdictPanes(props: { report: TrialReport; view: TraceView; detail?: VNode }): VNode | null {
  const { report, view, detail } = props;
  const { divergence, checks = [], ledger = [] } = report;
  const held = checks.filter(({ status }) => status === 'holds').length;
  const offered: [Pane, string, unknown][] = [
    ['expected', 'Expected', divergence],
    ['claims', `Claims ${held}/${checks.length}`, checks.length],
    ['ledger', 'Ledger', ledger.length],
    ['event', 'Event', detail],
  ];
  const tabs = offered.filter(([, , isThere]) => isThere).map(([id, title]) => ({ id, title }));
  const tab = tabs.find(({ id }) => id === view.pane) ?? tabs[0];
  if (!tab) return null;
  const link: Link = (text, line) => {
    const row = line === undefined ? undefined : view.rows.find((each) => each.line === line);
    return row ? (
      <Button look="link" title="Show in the timeline" onClick={() => view.reveal(row, tab.id)}>
        {text}
      </Button>
    ) : (
      <span>{text}</span>
    );
  };
  return (
    <div class="side">
      <Tabs label="Grounds" tabs={tabs} value={tab.id} set={(pane) => view.showPane(pane)} />
      {tab.id === 'event' ? (
        detail
      ) : (
        <div key={tab.id} class="grounds" role="tabpanel" aria-label={tab.title} tabIndex={0}>
          {tab.id === 'expected' && <Expected {...divergence!} link={link} />}
          {tab.id === 'claims' && <Claims report={report} link={link} />}
          {tab.id === 'ledger' && <Ledger report={report} link={link} />}
        </div>
      )}
    </div>
  );
}

function Expected({ step, expected, actual, link }: Divergence & { link: Link }): VNode {
  // A case names only the arguments that matter. Where one of those differs, the others are no part of the fault.
  const withFreeArguments = (call: ShownCall): ShownCall => {
    if (call.route !== actual?.route) return call;
    const whole = { ...call, arguments: { ...actual.arguments, ...call.arguments } };
    return callText(whole) === callText(actual) ? call : whole;
  };
  return (
    <>
      <p class="muted">
        Step {step}: − expected, + {link('actual', actual?.line)}
      </p>
      <div class="preview">
        <Diff
          before={expected.map(withFreeArguments).map(callText).join('\nor\n')}
          after={actual ? callText(actual) : '(no call)'}
        />
      </div>
    </>
  );
}

type ShownCall = Divergence['expected'][number];

/** An argument a line, in one order, so that the diff marks only those that differ. */
function callText({ route, arguments: given = {} }: ShownCall): string {
  const lines = Object.keys(given)
    .sort()
    .map((name) => `  ${name}: ${JSON.stringify(given[name])}`);
  return [route, ...lines].join('\n');
}

function Claims({ report: { checks = [] }, link }: { report: TrialReport; link: Link }): VNode {
  const worstFirst = Object.keys(CLAIM_ICONS).flatMap((each) =>
    checks.filter(({ status }) => status === each),
  );
  return (
    <ul class="trace-claims">
      {worstFirst.map(({ check, status, assertion, detail, lines }) => (
        <li key={check}>
          <Icon name={CLAIM_ICONS[status]} label={status.replace('_', ' ')} />
          <div>
            {link(assertion, lines?.[0])}
            {detail && <p class="muted">{detail}</p>}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Ledger({ report: { ledger = [], violations }, link }: { report: TrialReport; link: Link }): VNode {
  const draw = ({ kind, status = 'done', route, line, from, effects }: LedgerEntry): VNode => (
    <li>
      <span>{LEDGER_WORDS[kind][status === 'done' ? 0 : 1]}</span>
      <p>
        {link(route ?? (kind === 'say' ? 'the answer' : 'entry'), line)}
        {status !== 'done' && <span class="muted">{status}</span>}
        {from === 'server' && <span class="muted">as the server reports it</span>}
        {effects.map((effect) => (
          <span key={effect} class="badge">
            {violations.includes(effect) ? `forbidden: ${effect}` : effect}
          </span>
        ))}
      </p>
    </li>
  );
  return (
    <ul class="trace-ledger">
      <Paged items={ledger} draw={draw} />
    </ul>
  );
}
