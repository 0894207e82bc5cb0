import { useCallback } from 'preact/hooks';
import type { JobView } from '../job-view.ts';
import { kept, partOf, saveKept } from '../kept.ts';

/** A ref for an element that scrolls, so that coming back to the same screen, and job if one is given, finds the same place. */
export function useKeptScroll(job?: JobView): (element: HTMLElement | null) => void {
  return useCallback(
    (element) => {
      if (!element) return;
      const place = partOf<{ top: number }>(job?.kept ?? kept, `${kept.screen ?? 'overview'}.scroll`);
      element.scrollTop = place.top ?? element.scrollTop;
      element.onscroll = () => (place.top = element.scrollTop);
      element.onscrollend = saveKept;
    },
    [job],
  );
}
