import { useCallback } from 'preact/hooks';

const positions = new WeakMap<object, number>();

/** A ref for an element that scrolls, so that coming back to the same `owner` finds the same place. */
export function useKeptScroll(owner: object | undefined): (element: HTMLElement | null) => void {
  return useCallback(
    (element) => {
      if (!element || !owner) return;
      element.scrollTop = positions.get(owner) ?? element.scrollTop;
      element.onscroll = () => positions.set(owner, element.scrollTop);
    },
    [owner],
  );
}
