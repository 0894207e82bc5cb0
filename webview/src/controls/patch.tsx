import type { VNode } from 'preact';
import type { Patch } from '../../../server/src/formats/finding.ts';
import type { PatchAddress } from '../../../server/src/formats/inspector/shell.ts';
import { Button, Icon } from './button.tsx';
import { Diff } from './diff.tsx';
import { send } from '../editor.ts';
import { repeatOf, type JobView } from '../job-view.ts';
import { redraw } from '../state.ts';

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
  if (safety === 'safe') {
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
