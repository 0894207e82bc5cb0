import { diffWordsWithSpace, type ChangeObject } from 'diff';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Button, Icon } from '../../controls/button.tsx';
import { shortName } from '../runs/shared.tsx';
import type { Version } from './versions.ts';

const DIFF_TIMEOUT_MS = 100;
/** With less in common than this, marks on single words only hide both texts. */
const LEAST_SHARED = 0.3;

type Run = ChangeObject<string>;

function runsBetween(before: string, after: string): Run[] | undefined {
  const runs = diffWordsWithSpace(before, after, { timeout: DIFF_TIMEOUT_MS });
  const shared = runs
    ?.flatMap(({ added, removed, value }) => (added || removed ? [] : value.trim()))
    .join('');
  return shared && shared.length >= LEAST_SHARED * Math.min(before.length, after.length) ? runs : undefined;
}

interface TextsProps {
  before?: string;
  version?: Version;
  /** Missing while the text cannot be changed. */
  write?(text: string): void;
}

/** The description as it is, beside the one that would take its place. */
export function Texts({ before, version, write }: TextsProps): VNode {
  const [wantsEditing, setEditing] = useState(false);
  const isEditing = wantsEditing && write !== undefined;
  const after = version?.text;
  const runs = useMemo(() => (before && after ? runsBetween(before, after) : undefined), [before, after]);
  const marked = (Mark: 'ins' | 'del'): (VNode | string)[] | undefined =>
    runs?.flatMap(({ added, removed, value }, at) => {
      if (!added && !removed) return value;
      return added === (Mark === 'ins') ? <Mark key={at}>{value}</Mark> : [];
    });
  return (
    <div class="patch-texts">
      <section aria-label="Before">
        <div class="patch-label">
          <h2>Before</h2>
        </div>
        {before ? (
          <p class="patch-text">{marked('del') ?? before}</p>
        ) : (
          <p class="patch-text none">
            {before === '' ? 'It has no description.' : 'The server has yet to be asked for it.'}
          </p>
        )}
      </section>
      <section aria-label="After">
        <div class="patch-label">
          <h2>After</h2>
          {version?.author && (
            <span class="muted" title={version.author}>
              written by {shortName(version.author)}
            </span>
          )}
          {write && (
            <Button look="link" icon={isEditing ? 'diff' : 'edit'} onClick={() => setEditing(!isEditing)}>
              {isEditing ? 'Show changes' : version ? 'Edit' : 'Write your own'}
            </Button>
          )}
        </div>
        {isEditing ? (
          <textarea
            class="patch-text"
            aria-label="Your description"
            ref={focusOnce}
            value={after ?? before ?? ''}
            onInput={(event) => write(event.currentTarget.value)}
          />
        ) : after === undefined ? (
          <p class="patch-text none">Nothing is drafted yet.</p>
        ) : (
          <p class="patch-text">{marked('ins') ?? after}</p>
        )}
        {version && <Faults version={version} />}
      </section>
    </div>
  );
}

function focusOnce(field: HTMLElement | null): void {
  field?.focus();
}

function Faults({ version: { rejected, findings = [] } }: { version: Version }): VNode {
  return (
    <ul class="patch-faults">
      {rejected && (
        <li class="fact">
          <Icon name="circle-slash" label="Rejected" />
          {rejected}
        </li>
      )}
      {findings.map(({ severity, message }, at) => (
        <li key={at} class="fact">
          <Icon name={severity} label={severity} />
          {message}
        </li>
      ))}
    </ul>
  );
}
