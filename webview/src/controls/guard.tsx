import type { ComponentChildren, VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../../../server/src/formats/errors.ts';
import { Button } from './button.tsx';
import { EmptyState } from './empty-state.tsx';

/** Keeps a fault in drawing one screen from freezing the page. */
export function Guard({ children }: { children: ComponentChildren }): VNode {
  // Preact calls it as a method, which reportError itself refuses.
  const [error, retry] = useErrorBoundary((fault) => reportError(fault));
  if (!error) return <>{children}</>;
  return (
    <EmptyState icon="bug" title="This could not be drawn" text={messageOf(error)}>
      <Button look="secondary" onClick={retry}>
        Try again
      </Button>
    </EmptyState>
  );
}
