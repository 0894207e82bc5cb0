/**
 * A ref for a part that takes another's place. If the keyboard's focus went with the old part, the first
 * control of the new one gets it.
 */
export function catchFocus(part: HTMLElement | null): void {
  queueMicrotask(() => {
    if (document.hasFocus() && document.activeElement === document.body)
      part?.querySelector<HTMLElement>('button:enabled, input:enabled')?.focus({ preventScroll: true });
  });
}
