import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { saveKept } from '../kept.ts';

const ROW_HEIGHT = 22;
const SPARE_ROWS = 6;

/** Where a list is scrolled to. It has no `top` while it follows its end. */
export interface ListPlace {
  top?: number;
}

interface ListProps<Item> {
  label: string;
  items: readonly Item[];
  selected: Item | undefined;
  select(item: Item | undefined): void;
  draw(item: Item): VNode;
  /** Stay at the end as items arrive, until the user looks elsewhere. */
  follow?: boolean;
  /** A kept object: the list starts there, and notes where it goes. */
  place?: ListPlace;
}

/** A list box that draws only the rows in view; each is one line high. */
export function WindowedList<Item>(props: ListProps<Item>): VNode {
  const { label, items, selected, select, draw, follow, place = {} } = props;
  const box = useRef<HTMLDivElement>(null);
  const id = useId();
  const following = useRef(follow && place.top === undefined);
  const [view, setView] = useState({ top: 0, height: 0 });
  const position = selected === undefined ? -1 : items.indexOf(selected);
  // A selection that the user had scrolled away from stays out of view.
  const passedOver = useRef(place.top === undefined ? -1 : position);

  const measure = (): void => setView({ top: box.current!.scrollTop, height: box.current!.clientHeight });
  useLayoutEffect(() => {
    box.current!.scrollTop = place.top ?? 0;
    const observer = new ResizeObserver(measure);
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (following.current && position < 0) box.current!.scrollTop = box.current!.scrollHeight;
    following.current &&= follow;
    measure();
  }, [items.length, view.height, follow]);
  useLayoutEffect(() => {
    if (position === passedOver.current) return;
    passedOver.current = -1;
    if (position < 0) return;
    const list = box.current!;
    const top = position * ROW_HEIGHT;
    const nearest = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
    const isFar = Math.abs(nearest - list.scrollTop) > 2 * ROW_HEIGHT;
    list.scrollTop = isFar ? top - list.clientHeight / 2 : nearest;
  }, [position, view.height]);

  const onScroll = (): void => {
    // A last scroll event may come after the list has gone.
    if (!box.current) return;
    const { scrollTop, scrollHeight, clientHeight } = box.current;
    following.current = follow && scrollTop + clientHeight > scrollHeight - ROW_HEIGHT;
    place.top = following.current ? undefined : scrollTop;
    measure();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') return select(undefined);
    const page = Math.floor(view.height / ROW_HEIGHT);
    const from = position < 0 ? Math.ceil(view.top / ROW_HEIGHT) - 1 : position;
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    if (!Object.hasOwn(steps, event.key)) return;
    event.preventDefault();
    select(items[Math.max(0, Math.min(items.length - 1, from + steps[event.key as keyof typeof steps]))]);
  };

  const first = Math.max(0, Math.floor(view.top / ROW_HEIGHT) - SPARE_ROWS);
  // A row that leaves the view hands its element to one that comes in.
  const slots = Math.ceil(view.height / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const inView = items.slice(first, first + slots);
  return (
    <div
      ref={box}
      class="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={
        position >= first && position < first + inView.length ? `${id}-${position}` : undefined
      }
      onScroll={onScroll}
      onScrollEnd={saveKept}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: `${items.length * ROW_HEIGHT}px` }}>
        {inView.map((item, offset) => {
          const index = first + offset;
          return (
            <div
              key={index % slots}
              id={`${id}-${index}`}
              class="row"
              role="option"
              aria-selected={index === position}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` }}
              onClick={() => select(index === position ? undefined : item)}
            >
              {draw(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
