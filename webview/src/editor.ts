import type { Destination, FromInspector, ScreenMessage } from '../../server/src/formats/inspector/shell.ts';

declare function acquireVsCodeApi(): {
  postMessage(message: FromInspector): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

/** False in a shared page, whose views must offer nothing that only an editor can do. */
export const inEditor = document.body.dataset.view !== 'page';
export const api: ReturnType<typeof acquireVsCodeApi> = inEditor
  ? acquireVsCodeApi()
  : {
      postMessage({ type }) {
        throw new Error(`A shared page has no editor to take "${type}".`);
      },
      getState: () => undefined,
      setState() {},
    };
const handlers = new Map<string, (message: never) => void>();

export function send(message: FromInspector): void {
  api.postMessage(message);
}

/**
 * A screen's line to the editor: takes its handler, and yields the function that sends. Call it once, as the
 * module loads, so that messages arrive while another tab shows. The page is drawn after each.
 */
export function channel<To, From>(
  screen: Destination['screen'],
  handle?: (message: To) => void,
): (message: From) => void {
  if (handle) handlers.set(screen, handle);
  return (message) => send({ type: 'screen', screen, message });
}

export function deliver({ screen, message }: ScreenMessage): void {
  handlers.get(screen)?.(message as never);
}
