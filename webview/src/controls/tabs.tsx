import type { VNode } from 'preact';

interface TabsProps<Id> {
  label: string;
  tabs: readonly { id: Id; title: string }[];
  value: Id;
  set(id: Id): void;
}

/** One stop for the Tab key; the arrow keys, Home and End move between the tabs. */
export function Tabs<Id extends string>({ label, tabs, value, set }: TabsProps<Id>): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = tabs.findIndex(({ id }) => id === value);
    const target = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = (target + tabs.length) % tabs.length;
    set(tabs[index]!.id);
    ((event.currentTarget as HTMLElement).children[index] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === value}
          tabIndex={id === value ? 0 : -1}
          onClick={() => set(id)}
        >
          <span>{title}</span>
        </button>
      ))}
    </div>
  );
}
