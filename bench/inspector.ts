import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import type { EventBody } from '../server/src/formats/events.ts';
import { FORMATS } from '../server/src/formats/names.ts';
import { openPage, pagePeakMb } from './page.ts';
import { FRAME, median, scratchFolder, type Row } from './row.ts';

const EVENTS = 100_000;
const RUNS = 3;
/** The editor's own extensions start in the first seconds of a window. */
const SETTLE_MS = 5000;

/** Calls and their replies, as a job writes them. */
function traceOf(events: number): string {
  const frame = (at: number): EventBody => {
    const [id, isRequest] = [at >> 1, at % 2 === 0];
    const payload = isRequest
      ? { method: 'tools/call', params: { name: 'get_issue', arguments: { id: `A-${id}` } } }
      : { result: { content: [{ type: 'text', text: `Issue A-${id}: the export drops the last row.` }] } };
    return {
      type: 'frame',
      session: 1,
      direction: isRequest ? 'sent' : 'received',
      kind: isRequest ? 'request' : 'result',
      label: 'tools/call get_issue',
      text: JSON.stringify({ jsonrpc: '2.0', id, ...payload }),
      duration_ms: isRequest ? undefined : 1,
    };
  };
  const bodies: EventBody[] = [
    { type: 'started', format: FORMATS.trace, job: 'probe' },
    ...Array.from({ length: events }, (_, at) => frame(at)),
    { type: 'finished', exit_code: 0 },
  ];
  return bodies.map((body, at) => `${JSON.stringify({ seq: at + 1, at_ms: at, ...body })}\n`).join('');
}

/** In the page: the times to show the trace, and merely to parse it. */
const opening = `(async () => {
  const bytes = new TextEncoder().encode(await traceText());
  const post = (message) => dispatchEvent(new MessageEvent('message', { data: { type: 'screen', screen: 'trace', message } }));
  const times = [];
  for (let run = 0; run < ${RUNS}; run++) {
    const start = performance.now();
    post({ type: 'part', part: 0, line: 1, isCassette: false });
    post({ type: 'lines', bytes });
    post({ type: 'partEnd', more: false });
    await new Promise(requestAnimationFrame);
    if (!document.body.innerText.includes('${EVENTS.toLocaleString('en')} events')) throw new Error('The trace did not show.');
    const shown = performance.now();
    new TextDecoder().decode(bytes).trim().split('\\n').map((line) => JSON.parse(line));
    times.push([shown - start, performance.now() - shown]);
  }
  return times.sort((a, b) => a[0] - b[0])[${RUNS >> 1}];
})()`;

/** In the page: the median time to lay out a wholly new screen of rows. */
const scrolling = `(async () => {
  const list = document.querySelector('[role=listbox]');
  const [times, firsts] = [[], new Set()];
  for (let step = 1; step <= 100; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    list.scrollTop = (list.scrollHeight * step) / 101;
    list.dispatchEvent(new Event('scroll'));
    await Promise.resolve();
    firsts.add(list.querySelector('[role=option]').innerText);
    times.push(performance.now() - start);
  }
  if (firsts.size < 100) throw new Error('The list did not follow the scrolling.');
  return times.sort((a, b) => a - b)[50];
})()`;

/** The viewer's page alone, in plain Chromium. */
export async function* benchTrace(): AsyncGenerator<Row> {
  const view = await openPage({ view: 'file' });
  try {
    await view.page.exposeFunction('traceText', () => traceOf(EVENTS));
    const [shownMs, parsedMs] = await view.page.evaluate<[number, number]>(opening);
    yield {
      name: 'Draw a trace of 100,000 events',
      ms: shownMs,
      floor: 'JSON.parse of its lines',
      floor_ms: parsedMs,
    };
    yield {
      name: 'Scroll it to a new screen of rows',
      ms: await view.page.evaluate<number>(scrolling),
      peak_mb: await pagePeakMb(view.page),
      ...FRAME,
      target: { ratio: 1 },
    };
  } finally {
    await view.close();
  }
}

interface Editor {
  stop(): Promise<void>;
}

interface EditorWindow {
  page: Page;
  inspector: FrameLocator;
  row(within: string, text: string): Locator;
  command(title: string): Promise<void>;
  openFile(file: string): Promise<void>;
}

interface Support {
  findPrograms(): unknown;
  packageExtension(folder: string): string;
  startEditor(options: object): Promise<Editor>;
  openWindow(editor: Editor, folder: string): Promise<EditorWindow>;
}

/** The tests' support has no types, so the type checker must not follow it. */
const support = (name: string): Promise<Support> => import(`../test/editor/support/${name}.ts`);

/** The packaged extension in a real VS Code. */
export async function* benchEditor(): AsyncGenerator<Row> {
  const folder = scratchFolder();
  const [{ startEditor }, { findPrograms }, { packageExtension }, { openWindow }] = await Promise.all([
    support('code-server'),
    support('programs'),
    support('vsix'),
    support('window'),
  ]);
  writeFileSync(join(folder, 'tools.json'), '[]');
  writeFileSync(join(folder, 'long.trace.jsonl'), traceOf(EVENTS));
  writeFileSync(join(folder, 'short.trace.jsonl'), traceOf(10));
  const editor: Editor = await startEditor({ programs: findPrograms(), vsix: packageExtension(folder) });
  try {
    const windows: EditorWindow[] = [];
    const [ours, builtIn]: number[][] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      await windows.at(-1)?.page.close();
      const opened: EditorWindow = await openWindow(editor, folder);
      windows.push(opened);
      // Alone and by a command: the editor's count takes in every other extension that is loading meanwhile.
      await opened.page.waitForTimeout(SETTLE_MS);
      await opened.command('MCP Assay: Show Log');
      await opened.page.locator('.output-view').waitFor();
      await opened.openFile('tools.json');
      // The list draws only the extensions that fit.
      await opened.page.setViewportSize({ width: 1400, height: 2400 });
      await opened.command('Developer: Show Running Extensions');
      ours!.push(await activationMs(opened, 'MCP Assay'));
      builtIn!.push(await activationMs(opened, 'JSON Language Features'));
      await opened.command('View: Close All Editors');
    }
    yield {
      name: "Activation by a command, in the editor's own count",
      ms: median(ours!),
      floor: 'the built-in JSON Language Features',
      floor_ms: median(builtIn!),
      target: { ms: 50 },
    };
    const window = windows.at(-1)!;
    await window.page.setViewportSize({ width: 1400, height: 900 });
    const floor_ms = await openingMs(window, 'short', 10);
    const ms = await openingMs(window, 'long', EVENTS);
    const name = 'Open a trace of 100,000 events from the Explorer';
    yield { name, ms, floor: 'a trace of 10 events', floor_ms, target: { ms: 1000 } };
  } finally {
    await editor.stop();
  }
}

async function activationMs({ row }: EditorWindow, extension: string): Promise<number> {
  const text = await row('.runtime-extensions-editor', extension)
    .getByText(/Activation: \d+/)
    .innerText();
  return Number(/\d+/.exec(text)![0]);
}

async function openingMs(
  { page, inspector, row, command }: EditorWindow,
  name: string,
  events: number,
): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    await command('View: Close All Editors');
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    const start = performance.now();
    await row('.explorer-folders-view', `${name}.trace.jsonl`).click();
    // `waitFor` looks ever less often, and would add up to half a second.
    const total = inspector.getByText(`${events.toLocaleString('en')} events`);
    while (!(await total.isVisible())) {
      if (performance.now() - start > 30_000) throw new Error('The trace did not show.');
      await page.waitForTimeout(20);
    }
    times.push(performance.now() - start);
  }
  return median(times);
}
