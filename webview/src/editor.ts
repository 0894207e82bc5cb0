import type { FromInspector } from '../../server/src/formats/inspector.ts';

declare function acquireVsCodeApi(): { postMessage(message: FromInspector): void };

const api = acquireVsCodeApi();

export function send(message: FromInspector): void {
  api.postMessage(message);
}
