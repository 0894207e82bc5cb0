import type { Page } from 'playwright-core';
import { peakMb } from './processes.ts';

interface InspectorPage {
  page: Page;
  post(...messages: unknown[]): Promise<void>;
  close(): Promise<void>;
}

// Named by a variable, since the tests' own files have no types.
const HARNESS = '../test/editor/support/page.ts';

/** The built inspector in plain Chromium. */
export async function openPage(options: object = {}): Promise<InspectorPage> {
  const harness = (await import(HARNESS)) as { openPage: typeof openPage };
  return harness.openPage(options);
}

/** Of the browser's largest renderer. */
export async function pagePeakMb(page: Page): Promise<number | undefined> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  return Math.max(0, ...renderers.map(({ id }) => peakMb(id) ?? 0)) || undefined;
}
