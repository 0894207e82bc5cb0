import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { EXIT } from '../../server/src/formats/errors.ts';
import type { Evidence } from '../../server/src/formats/finding.ts';
import { groupFindings } from '../../server/src/formats/groups.ts';
import { count } from '../../server/src/formats/words.ts';
import { Button, Icon, Paged, Toggle } from './controls.tsx';
import { send } from './editor.ts';
import type { JobView, ListedFinding } from './job-view.ts';
import { PatchOffer } from './patch.tsx';

interface Shared {
  job: JobView;
  showEvidence(evidence: Evidence): void;
}

export function Findings(shared: Shared): VNode {
  const { findings, finished } = shared.job;
  const groups = useMemo(
    () => groupFindings(findings).map(({ all }) => all as ListedFinding[]),
    [findings, findings.length],
  );
  if (groups.length === 0) {
    if (!finished) return <p class="empty">Findings appear here as they are found.</p>;
    if (finished.exit_code === EXIT.cancelled)
      return <p class="empty">The check was cancelled before it found anything.</p>;
    if (finished.exit_code === EXIT.passed)
      return <p class="empty">Nothing is wrong in what was measured.</p>;
  }
  return (
    <ul>
      <Paged items={groups} draw={(group) => <Group key={group[0]!.index} group={group} {...shared} />} />
    </ul>
  );
}

function Group({ group, ...shared }: Shared & { group: ListedFinding[] }): VNode {
  const [open, setOpen] = useState(false);
  const first = group[0]!;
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
  const { finding, first, job, showEvidence } = props;
  const { index, rule, code, remedy, location, evidence = [], patches = [] } = finding;
  // When the server never started, its last words are the whole story.
  const [evidenceOpen, setEvidenceOpen] = useState(job.tools === undefined && finding.severity === 'error');
  const isFirst = finding === first;
  return (
    <>
      <Message finding={finding} />
      {(isFirst || remedy !== first.remedy) && (
        <p class="remedy muted">
          {withCode(remedy ?? '')}{' '}
          {isFirst && (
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
        {location && (
          <Button
            look="link"
            icon="go-to-file"
            title={`Go to ${location.file}`}
            onClick={() => send({ type: 'reveal', finding: index })}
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
          <PatchOffer key={at} patch={patch} address={{ finding: index, patch: at }} job={job} />
        ))}
      </div>
      {evidenceOpen && evidence.length > 0 && <EvidenceList evidence={evidence} show={showEvidence} />}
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

function EvidenceList({ evidence, show }: { evidence: Evidence[]; show(evidence: Evidence): void }): VNode {
  return (
    <ul class="evidence">
      {evidence.map((item, index) => (
        <li key={index}>
          {item.seq === undefined ? (
            <span class="muted">{item.kind}</span>
          ) : (
            <Button look="link" title="Show in the traffic" onClick={() => show(item)}>
              {item.kind}
            </Button>
          )}
          <samp>{item.text}</samp>
        </li>
      ))}
    </ul>
  );
}
