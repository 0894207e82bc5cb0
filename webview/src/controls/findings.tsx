import './findings.css';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Evidence } from '../../../server/src/formats/finding.ts';
import { groupFindings } from '../../../server/src/formats/groups.ts';
import { count } from '../../../server/src/formats/words.ts';
import { Button, Icon, Paged, Toggle } from './button.tsx';
import { inEditor, send } from '../editor.ts';
import { navigate, redraw } from '../state.ts';
import type { JobView, ListedFinding } from '../job-view.ts';
import { PatchOffer, PatchWays } from './patch.tsx';

interface Shared {
  job: JobView;
  /** Further actions or lines under a finding. */
  extra?(finding: ListedFinding): ComponentChildren;
}

/** A job's findings as cards, most important first, with the repeats of one cause grouped. */
export function Findings({ findings, ...shared }: Shared & { findings: ListedFinding[] }): VNode {
  const groups = useMemo(
    () => groupFindings(findings).map(({ all }) => all as ListedFinding[]),
    [findings, findings.length],
  );
  return (
    <ul>
      <Paged items={groups} draw={(group) => <Group key={group[0]!.index} group={group} {...shared} />} />
    </ul>
  );
}

/** Kept with the finding, so that a visit to another tab closes nothing. */
function openState(
  finding: ListedFinding,
  part: 'repeats' | 'evidence',
  initial: boolean,
): [boolean, (open: boolean) => void] {
  return [finding.open[part] ?? initial, (open) => ((finding.open[part] = open), redraw())];
}

function Group({ group, ...shared }: Shared & { group: ListedFinding[] }): VNode {
  const first = group[0]!;
  const [open, setOpen] = openState(first, 'repeats', false);
  const draw = (finding: ListedFinding): VNode => (
    <li key={finding.index}>
      <Details finding={finding} first={first} {...shared} />
    </li>
  );
  return (
    <li class="entry finding">
      <Icon name={first.severity} label={first.severity} />
      <div>
        <Details finding={first} first={first} {...shared} />
        {group.length > 1 && (
          <div class="actions">
            <Toggle open={open} set={setOpen}>
              {count(group.length - 1, 'more place')}
            </Toggle>
          </div>
        )}
        {open && (
          <ul class="repeats">
            <Paged items={group.slice(1)} draw={draw} />
          </ul>
        )}
      </div>
    </li>
  );
}

/** A repeat leaves out what the first of its group has said. */
function Details(props: Shared & { finding: ListedFinding; first: ListedFinding }): VNode {
  const { finding, first, job, extra } = props;
  const { index, rule, code, remedy, location, evidence = [], patches = [] } = finding;
  // When the server never started, its last words are the whole story.
  const [evidenceOpen, setEvidenceOpen] = openState(
    finding,
    'evidence',
    job.tools === undefined && finding.severity === 'error',
  );
  const isFirst = finding === first;
  return (
    <>
      <Message finding={finding} />
      {(isFirst || remedy !== first.remedy) && (
        <p class="remedy muted">
          {withCode(remedy ?? '')} {isFirst && !inEditor && <code>[{rule}]</code>}
          {isFirst && inEditor && (
            <Button
              look="link"
              icon="question"
              title={`Open the page of ${code}`}
              onClick={() => send({ type: 'openRule', rule })}
            >
              {rule}
            </Button>
          )}
        </p>
      )}
      <div class="actions">
        {location && !inEditor && (
          <span class="muted">
            {location.file}:{location.line}
          </span>
        )}
        {location && inEditor && (
          <Button
            look="link"
            icon="go-to-file"
            title={`Go to ${location.file}`}
            onClick={() => send({ type: 'reveal', job: job.id, finding: index })}
          >
            {location.file.split(/[\\/]/).at(-1)}:{location.line}
          </Button>
        )}
        {evidence.length > 0 && (
          <Toggle open={evidenceOpen} set={setEvidenceOpen}>
            Evidence
          </Toggle>
        )}
        {patches.map((patch, at) => (
          <PatchOffer key={at} patch={patch} address={{ job: job.id, finding: index, patch: at }} job={job} />
        ))}
        {inEditor && <PatchWays job={job} finding={index} />}
        {extra?.(finding)}
      </div>
      {evidenceOpen && evidence.length > 0 && <EvidenceList evidence={evidence} job={job} />}
    </>
  );
}

/** Leads with the tool's name, so that the list can be skimmed for one tool. */
function Message({ finding: { tool, message } }: { finding: ListedFinding }): VNode {
  const rest = tool && (message.startsWith(`${tool} `) ? message.slice(tool.length) : `: ${message}`);
  return (
    <p class="message">
      {tool && <strong>{tool}</strong>}
      {rest || message}
    </p>
  );
}

/** Remedies mark code with backticks. */
function withCode(text: string): (VNode | string)[] {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

export function EvidenceList({ evidence, job }: { evidence: Evidence[]; job: JobView }): VNode {
  return (
    <ul class="evidence">
      {evidence.map((item, index) => (
        <li key={index}>
          {item.seq === undefined || !inEditor ? (
            <span class="muted">{item.kind}</span>
          ) : (
            <Button
              look="link"
              title="Show in the trace"
              onClick={() => navigate({ screen: 'trace', job: job.id, seq: item.seq, text: item.text })}
            >
              {item.kind}
            </Button>
          )}
          <samp>{item.text}</samp>
        </li>
      ))}
    </ul>
  );
}
