import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ToolUse } from '../../../../server/src/formats/import-report.ts';
import {
  COLUMNS,
  EXAMPLE_NAMES,
  legendOf,
  ownerOf,
  successorsText,
} from '../../../../server/src/formats/import-words.ts';
import type { FromUse } from '../../../../server/src/formats/inspector/use.ts';
import { count, visible } from '../../../../server/src/formats/words.ts';
import { Button, Toggle } from '../../controls/button.tsx';
import { channel, inEditor } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { useKept } from '../../state.ts';
import { duration } from '../../units.ts';

const FIRST_TOOLS = 12;

export const sendToUse = channel<never, FromUse>('use', () => {});

interface OneTool {
  job: JobView;
  use: ToolUse;
  /** Its place in the report. */
  index: number;
}

/** Servers' tools first and the host's own last, the most called first. */
export function ToolTable({ job, tools }: { job: JobView; tools: ToolUse[] }): VNode {
  const [most, setMost] = useState(FIRST_TOOLS);
  const ordered = [...tools.entries()].sort(
    ([, a], [, b]) => Number(a.builtin ?? 0) - Number(b.builtin ?? 0),
  );
  const shown = ordered.slice(0, most);
  return (
    <section aria-label="Tools" class="use-tools">
      <table>
        <thead>
          <tr>
            <th>tool</th>
            {COLUMNS.map(([title]) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(([index, use]) => (
            <ToolRow key={index} job={job} use={use} index={index} />
          ))}
        </tbody>
      </table>
      <p class="muted">
        {tools.length > most && (
          <Button look="link" onClick={() => setMost(most * 8)}>
            Show more ({tools.length - most} left)
          </Button>
        )}{' '}
        {legendOf(shown.map(([, use]) => use))}
      </p>
    </section>
  );
}

function ToolRow(props: OneTool): VNode {
  const { job, use, index } = props;
  const [opened, open] = useKept('use.opened', '');
  const key = `${job.id} ${index}`;
  return (
    <>
      <tr>
        <th scope="row">
          <Toggle open={opened === key} set={(isOpen) => open(isOpen ? key : '')}>
            {visible(use.name)}
          </Toggle>{' '}
          <span class="muted owner">{visible(ownerOf(use))}</span>
        </th>
        {COLUMNS.map(([title, cell]) => (
          <td key={title}>{cell(use)}</td>
        ))}
      </tr>
      {opened === key && (
        <tr class="use-detail">
          <td colSpan={COLUMNS.length + 1}>
            <Detail {...props} />
          </td>
        </tr>
      )}
    </>
  );
}

function Detail(props: OneTool): VNode {
  const { conversations, called_instead, called_next, duration_ms, common_errors } = props.use;
  const facts = Object.entries({
    'Used in': count(conversations, 'conversation'),
    Takes:
      duration_ms && `${duration(duration_ms.median)} as a rule, and ${duration(duration_ms.max)} at most`,
    'Called instead': successorsText(called_instead),
    'Called next': successorsText(called_next),
  });
  return (
    <>
      {facts.map(
        ([label, text]) =>
          text && (
            <p key={label}>
              <span class="muted">{label}</span> {visible(text)}
            </p>
          ),
      )}
      {common_errors.map((error) => (
        <p key={error.text}>
          <span class="muted">{count(error.count, 'error')} like</span> <samp>{visible(error.text)}</samp>
        </p>
      ))}
      <ExampleLinks {...props} />
    </>
  );
}

export function ExampleLinks({ job, use: { examples }, index: tool }: OneTool): VNode | null {
  if (examples.length === 0 || !inEditor) return null;
  return (
    <div class="actions">
      <span class="muted">Open a trace of</span>
      {examples.map(({ kind }, example) => (
        <Button
          key={kind}
          look="link"
          onClick={() => sendToUse({ type: 'openExample', job: job.id, tool, example })}
        >
          {EXAMPLE_NAMES[kind]}
        </Button>
      ))}
    </div>
  );
}
