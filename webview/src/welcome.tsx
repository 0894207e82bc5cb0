import type { VNode } from 'preact';
import { Button, Icon } from './controls.tsx';
import { send } from './editor.ts';

export function Welcome({ trusted }: { trusted: boolean }): VNode {
  return (
    <main class="welcome">
      <Icon name={trusted ? 'beaker' : 'workspace-untrusted'} />
      <h1>Find what hosts and models will trip over</h1>
      <p>
        A check starts this folder's MCP server, lints its catalog and makes a few calls to its read-only
        tools.
        {!trusted && ' That runs code from this folder, so it needs your trust.'}
      </p>
      {trusted ? (
        <Button look="primary" icon="play" onClick={() => send({ type: 'check' })}>
          Check server
        </Button>
      ) : (
        <Button look="primary" onClick={() => send({ type: 'manageTrust' })}>
          Manage workspace trust
        </Button>
      )}
    </main>
  );
}
