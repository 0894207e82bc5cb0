import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { figure } from '../../../server/src/formats/words.ts';
import { inEditor } from '../editor.ts';

const PAGE = 50;

/** With no label it is decoration, and a screen reader passes over it. */
export function Icon({ name, label, spin }: { name: string; label?: string; spin?: boolean }): VNode {
  const classes = `codicon codicon-${name}${spin ? ' spin' : ''}`;
  if (!label) return <span class={classes} aria-hidden="true" />;
  return <span class={classes} role="img" aria-label={label} title={label} />;
}

interface ButtonProps {
  look: 'primary' | 'secondary' | 'link' | 'tool';
  icon?: string;
  title?: string;
  expanded?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  onClick(): void;
  children?: ComponentChildren;
}

export function Button({
  look,
  icon,
  title,
  expanded,
  pressed,
  disabled,
  onClick,
  children,
}: ButtonProps): VNode | null {
  // These two looks start work, which a shared page cannot do.
  if (!inEditor && (look === 'primary' || look === 'secondary')) return null;
  return (
    <button
      type="button"
      class={look}
      title={title}
      aria-expanded={expanded}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
    </button>
  );
}

export function Toggle(props: {
  open: boolean;
  set(open: boolean): void;
  children: ComponentChildren;
}): VNode {
  const { open, set, children } = props;
  return (
    <Button
      look="link"
      icon={open ? 'chevron-down' : 'chevron-right'}
      expanded={open}
      onClick={() => set(!open)}
    >
      {children}
    </Button>
  );
}

/** The first page of a long list and, while some of it is left, the button that shows more. */
export function usePaged<Item>(items: readonly Item[], page: number = PAGE): { shown: Item[]; more?: VNode } {
  const [length, setLength] = useState(page);
  const more =
    items.length > length ? (
      <Button look="link" onClick={() => setLength(length * 4)}>
        Show more ({figure(items.length - length)} left)
      </Button>
    ) : undefined;
  return { shown: items.slice(0, length), more };
}

/** Draws a long list a page at a time. */
export function Paged<Item>({ items, draw }: { items: readonly Item[]; draw(item: Item): VNode }): VNode {
  const { shown, more } = usePaged(items);
  return (
    <>
      {shown.map(draw)}
      {more && <li class="more">{more}</li>}
    </>
  );
}
