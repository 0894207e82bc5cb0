import type { VNode } from 'preact';
import type { Patch } from '../../../server/src/formats/finding.ts';
import type { PatchAddress } from '../../../server/src/formats/inspector/shell.ts';
import type { FromPatch } from '../../../server/src/formats/inspector/patch.ts';
import { topicOf } from '../../../server/src/formats/inspector/topic.ts';
import { Button, Icon } from './button.tsx';
import { Diff } from './diff.tsx';
import { channel, inEditor, send } from '../editor.ts';
import { repeatOf, type JobView } from '../job-view.ts';
import { redraw } from '../state.ts';

const sendToPatch = channel<never, FromPatch>('patch');

/** For a finding on a description: the ways to Patch, where a new text is measured before it is applied. */
export function PatchWays({ job, finding: index }: { job: JobView; finding: number }): VNode | null {
  const finding = job.findings[index]!;
  const patches = finding.patches ?? [];
  if (patches.some((_, patch) => job.outcomeOf({ job: job.id, finding: index, patch }) === 'applied'))
    return null;
  const triable = patches.filter((patch) => topicOf(finding, patch));
  const open = (patch?: number): void => sendToPatch({ type: 'open', job: job.id, finding: index, patch });
  return (
    <>
      {triable.map((patch, at) => (
        <Button
          key={at}
          look="link"
          icon="beaker"
          title={patch.title}
          onClick={() => open(patches.indexOf(patch))}
        >
          {triable.length > 1 ? `Try: ${patch.title}…` : 'Try this patch…'}
        </Button>
      ))}
      {topicOf(finding) && (
        <Button look="link" icon="sparkle" onClick={() => open()}>
          Draft a description…
        </Button>
      )}
    </>
  );
}

/** A safe patch applies at a click; one that needs review shows its change first. */
export function PatchOffer({
  patch,
  address,
  job,
}: {
  patch: Patch;
  address: PatchAddress;
  job: JobView;
}): VNode | null {
  const { open } = job.findings[address.finding]!;
  const part = `patch ${address.patch}`;
  const previewing = open[part] ?? false;
  const { title, safety, edits = [] } = patch;
  const outcome = job.outcomeOf(address);
  const again = repeatOf(job);
  if (edits.length === 0) return null;
  if (outcome) {
    return (
      <>
        <span class="fact" role="status">
          <Icon name={outcome === 'applied' ? 'check' : 'warning'} />
          {outcome === 'applied' ? 'Applied.' : 'Not applied: that text has changed.'}
        </span>
        {job.finished && (
          <Button
            look="link"
            icon="play"
            title="Save, rebuild and look again"
            onClick={() => send({ type: again.type })}
          >
            {again.title}
          </Button>
        )}
      </>
    );
  }
  const apply = (): void => send({ type: 'apply', address });
  if (safety === 'safe' && inEditor) {
    return (
      <Button look="link" icon="lightbulb-autofix" title="Apply this safe patch" onClick={apply}>
        {title}
      </Button>
    );
  }
  return (
    <>
      <Button
        look="link"
        icon="lightbulb"
        title="Preview this patch"
        expanded={previewing}
        onClick={() => ((open[part] = !previewing), redraw())}
      >
        {title}…
      </Button>
      {previewing && (
        <div class="preview">
          {edits.map(({ location, old_text, new_text }, index) => (
            <div key={index}>
              <p class="muted">
                {location.file}:{location.line}
              </p>
              <Diff before={old_text} after={new_text} />
            </div>
          ))}
          <Button look="secondary" onClick={apply}>
            Apply
          </Button>
        </div>
      )}
    </>
  );
}
