import type { VNode } from 'preact';
import type { PastCall } from '../../../../server/src/formats/inspector/tools.ts';
import { clip } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { duration } from '../../units.ts';
import type { Item } from './items.ts';
import { STATUSES } from './result.tsx';
import { forget } from './session.ts';

function when(at: number): string {
  const date = new Date(at);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString()
    : date.toLocaleDateString();
}

export function History(props: { item: Item; history: PastCall[]; recall(past: PastCall): void }): VNode {
  const { item, history, recall } = props;
  if (history.length === 0) return <p class="muted">Each call is kept here, without its secrets.</p>;
  return (
    <>
      <ul class="history">
        {history.toReversed().map((past) => (
          <li key={past.id}>
            <button type="button" title="Put these arguments in the form" onClick={() => recall(past)}>
              <Icon name={STATUSES[past.status].icon} label={STATUSES[past.status].title} />
              <samp>{clip(JSON.stringify(past.arguments), 300)}</samp>
              <span class="muted">
                {past.duration_ms !== undefined && `${duration(past.duration_ms)} · `}
                {when(past.at)}
              </span>
            </button>
          </li>
        ))}
      </ul>
      <div>
        <Button look="link" onClick={() => forget(item.key)}>
          Forget these calls
        </Button>
      </div>
    </>
  );
}
