import type { VNode } from 'preact';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import type { NotMeasured } from '../../../../server/src/formats/finding.ts';
import { clip, count, listOf } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { send } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';

const LAST_WORDS = 12;
const NAMED_TOOLS = 12;

/** Why the job could not do its work, unless a finding already tells that. */
export function Failure({ job }: { job: JobView }): VNode | null {
  const { finished, step, events, findings } = job;
  if (!finished?.error || finished.exit_code === EXIT.cancelled) return null;
  if (findings.some(({ message }) => message === finished.error)) return null;
  const output = events.filter((event) => event.type === 'stderr' || event.type === 'build');
  const lines = output.slice(-LAST_WORDS).flatMap(({ text }) => text.trim().split(/\r?\n/));
  const lastWords = lines.slice(-LAST_WORDS).map((line) => clip(line, 400));
  return (
    <div class="entry failure" role="alert">
      <Icon name="error" />
      <div>
        <p class="message">{finished.error}</p>
        {step && <p class="muted">Last step: {step.text}</p>}
        {lastWords.length > 0 && <pre>{lastWords.join('\n')}</pre>}
      </div>
    </div>
  );
}

export function Notes({ notes }: { notes: string[] }): VNode {
  return (
    <>
      {notes.map((note, index) => (
        <div class="entry" key={index}>
          <Icon name="note" label="Note" />
          <p class="message">{note}</p>
        </div>
      ))}
    </>
  );
}

export function NotMeasuredList({ entries }: { entries: NotMeasured[] }): VNode | null {
  if (entries.length === 0) return null;
  const kinds = new Map(entries.map(({ message, reason }) => [message, reason]));
  const vouchAt = [...kinds.values()].findIndex((reason) => ['unannotated', 'may-write'].includes(reason));
  return (
    <>
      <h2>Not measured</h2>
      <ul>
        {[...kinds.keys()].map((message, index) => {
          const tools = entries.flatMap((entry) => (entry.message === message && entry.tool) || []);
          return (
            <li class="entry" key={message}>
              <Icon name="circle-large-outline" />
              <div>
                <p class="message">{message}</p>
                {tools.length > 0 && (
                  <p class="muted">
                    {count(tools.length, 'tool')}: {listOf(tools, NAMED_TOOLS)}
                  </p>
                )}
                {index === vouchAt && (
                  <div class="actions">
                    <Button
                      look="secondary"
                      icon="checklist"
                      onClick={() => send({ type: 'check', vouch: true })}
                    >
                      Choose tools to call…
                    </Button>
                  </div>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </>
  );
}
