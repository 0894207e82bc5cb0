import type { VNode } from 'preact';
import { lostPoints } from '../../../../server/src/formats/lost-points.ts';
import type { AnyReadiness } from '../../../../server/src/formats/probe-report.ts';
import { capitalised } from '../../../../server/src/formats/words.ts';
import { Button, Toggle } from '../../controls/button.tsx';
import { send } from '../../editor.ts';
import { useKept } from '../../state.ts';
import { Meter } from './meter.tsx';

export function ReadinessAreas({ score, not_measured = 0, areas }: AnyReadiness): VNode {
  return (
    <section aria-label="Readiness">
      <h2>Readiness</h2>
      <p class="lead muted">
        {score} of 100.{not_measured > 0 && ` Of the rest, ${not_measured} could not be measured (hatched).`}
      </p>
      <ul class="meters">
        {areas.map((area) => (
          <Area key={area.name} {...area} />
        ))}
      </ul>
    </section>
  );
}

export function ReadinessOffer(): VNode {
  return (
    <section aria-label="Readiness">
      <h2>Readiness</h2>
      <p class="lead muted">
        It takes the whole battery.{' '}
        <Button look="link" onClick={() => send({ type: 'probe' })}>
          Probe the server
        </Button>
      </p>
    </section>
  );
}

function Area(area: AnyReadiness['areas'][number]): VNode {
  const [open, setOpen] = useKept(`overview.area.${area.name}`, false);
  const lost = lostPoints(area);
  const title = capitalised(area.name.replace('-', ' '));
  return (
    <li>
      {lost.length > 0 ? (
        <Toggle open={open} set={setOpen}>
          {title}
        </Toggle>
      ) : (
        <span class="whole">{title}</span>
      )}
      <Meter share={area.score / 100} unknown={(area.not_measured ?? 0) / 100} />
      <span class="muted">{area.score}</span>
      {open && (
        <ul class="lost">
          {lost.map(({ label, hint }) => (
            <li key={label}>
              {hint} <span class="muted">{label}</span>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}
