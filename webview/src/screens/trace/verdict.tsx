import type { VNode } from 'preact';
import type { Divergence, LedgerEntry, TrialReport } from '../../../../server/src/formats/run-report.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Button, Icon, Paged, Toggle } from '../../controls/button.tsx';
import { Diff } from '../../controls/diff.tsx';
import { OUTCOME_LOOKS } from '../../controls/outcomes.ts';
import { useKept } from '../../state.ts';
import { duration } from '../../units.ts';
import type { Row } from './timeline.ts';

const CLAIM_ICONS = { holds: 'check', fails: 'error', not_evaluated: 'circle-slash' };
const LEDGER_WORDS = {
  read: 'read',
  write: 'changed',
  send: 'sent',
  deny: 'denied',
  say: 'said',
  other: 'other',
};

interface VerdictProps {
  report: TrialReport;
  rows: Row[];
  reveal(row: Row | undefined): void;
}

/** What the judge made of a trial. Each part leads to the event that shows it. */
export function Verdict({ report, rows, reveal }: VerdictProps): VNode {
  const { outcome, message, metrics, divergence, checks = [], ledger = [] } = report;
  const [open, setOpen] = useKept<'claims' | 'ledger' | ''>('trace.open', '');
  const [icon, word] = OUTCOME_LOOKS[outcome];
  const link = (text: string, line: number | undefined): VNode => {
    const row = line === undefined ? undefined : rows.find((each) => each.line === line);
    return row ? (
      <Button look="link" title="Show in the timeline" onClick={() => reveal(row)}>
        {text}
      </Button>
    ) : (
      <span>{text}</span>
    );
  };
  const facts = [
    report.scripted && 'scripted, no real model',
    report.stubbed && 'no call reached a server',
    metrics && count(metrics.tool_call_count, 'call'),
    metrics && count(metrics.tokens_in + metrics.tokens_out, 'token'),
    metrics && duration(metrics.wall_clock_ms),
  ];
  const held = checks.filter(({ status }) => status === 'holds').length;
  return (
    <section class="entry verdict" aria-label="Verdict">
      <Icon name={icon} />
      <div>
        <p class="message">
          <strong>{word}</strong>
          {message && `: ${message}`}
        </p>
        <p class="remedy muted">{[report.case_id, report.model, ...facts].filter(Boolean).join(' · ')}</p>
        {divergence && (
          <div class="preview">
            <p class="muted">
              Step {divergence.step}: − expected, + {link('actual', divergence.actual?.line)}
            </p>
            <Diff
              before={divergence.expected.map(callText).join('\nor\n')}
              after={divergence.actual ? callText(divergence.actual) : '(no call)'}
            />
          </div>
        )}
        <div class="actions">
          {checks.length > 0 && (
            <Toggle open={open === 'claims'} set={(on) => setOpen(on ? 'claims' : '')}>
              Claims ({held} of {checks.length} hold)
            </Toggle>
          )}
          {ledger.length > 0 && (
            <Toggle open={open === 'ledger'} set={(on) => setOpen(on ? 'ledger' : '')}>
              Ledger ({ledger.length})
            </Toggle>
          )}
        </div>
        {open === 'claims' && (
          <ul class="claims">
            {checks.map(({ check, status, assertion, detail, lines }) => (
              <li key={check}>
                <Icon name={CLAIM_ICONS[status]} label={status.replace('_', ' ')} />
                <p>
                  {link(assertion, lines?.[0])} <span class="muted">{detail}</span>
                </p>
              </li>
            ))}
          </ul>
        )}
        {open === 'ledger' && (
          <ul class="ledger">
            <Paged
              items={ledger}
              draw={(entry) => (
                <li>
                  <span>{LEDGER_WORDS[entry.kind]}</span>
                  <p>
                    {link(entry.route ?? (entry.kind === 'say' ? 'the answer' : 'entry'), entry.line)}{' '}
                    <span class="muted">{asides(entry)}</span>
                    {entry.effects.map((effect) => (
                      <span key={effect} class="badge">
                        {report.violations.includes(effect) ? `forbidden: ${effect}` : effect}
                      </span>
                    ))}
                  </p>
                </li>
              )}
            />
          </ul>
        )}
      </div>
    </section>
  );
}

/** An argument a line, in one order, so that the diff marks only those that differ. */
function callText({ route, arguments: given = {} }: Divergence['expected'][number]): string {
  const lines = Object.keys(given)
    .sort()
    .map((name) => `  ${name}: ${JSON.stringify(given[name])}`);
  return [route, ...lines].join('\n');
}

function asides({ status, from }: LedgerEntry): string {
  return [status !== 'done' && status, from === 'server' && 'as the server reports it']
    .filter(Boolean)
    .join(', ');
}
