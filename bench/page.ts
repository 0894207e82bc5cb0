import type { Page } from 'playwright-core';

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
