import type { ComponentChildren, VNode } from 'preact';
import { send } from '../editor.ts';
import { state } from '../state.ts';
import { Button, Icon } from './button.tsx';

interface EmptyStateProps {
  icon: string;
  title: string;
  text: string;
  /** Its action starts the server, so an untrusted workspace is offered trust in its place. */
  needsTrust?: boolean;
  /** The one next action. */
  children?: ComponentChildren;
}

export function EmptyState({ icon, title, text, needsTrust, children }: EmptyStateProps): VNode {
  const refused = needsTrust && !state.trusted;
  return (
    <div class="empty-state">
      <Icon name={refused ? 'workspace-untrusted' : icon} />
      <h1>{title}</h1>
      <p>
        {text}
        {refused && ' That runs code from this folder, so it needs your trust.'}
      </p>
      {refused ? (
        <Button look="primary" onClick={() => send({ type: 'manageTrust' })}>
          Manage workspace trust
        </Button>
      ) : (
        children
      )}
    </div>
  );
}
