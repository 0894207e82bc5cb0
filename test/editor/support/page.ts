// The built inspector in plain Chromium with VS Code's own theme variables: far cheaper than an editor.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { launchBrowser } from './browser.ts';
import { findPrograms } from './programs.ts';
import { loadThemes } from './themes.ts';
import { projectRoot } from './vsix.ts';

const ORIGIN = 'http://inspector.localhost';
const html = (view) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>MCP Assay</title>
<style id="defaults"></style><link rel="stylesheet" href="inspector.css"></head>
<body data-view="${view}"><script src="inspector.js"></script></body></html>`;

/** What axe-core rates serious or critical, in a page or a webview's frame. */
export async function seriousViolations(within) {
  const root = within.locator('html');
  if (await root.evaluate(() => !window.axe)) await root.evaluate(`${axe.source};0`);
  const violations = await root.evaluate(() =>
    window.axe.run(document, { resultTypes: ['violations'] }).then((all) => all.violations),
  );
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
    );
}

/** The messages that show these jobs, each given as `{ kind, events }`; a job's id is its kind. */
export function jobMessages(...jobs) {
  const stamped = (events) => events.map((event, at) => ({ seq: at + 1, at_ms: at * 10, ...event }));
  return [
    { type: 'jobs', jobs: jobs.map(({ kind }) => ({ id: kind, kind })) },
    ...jobs.map(({ kind, events }) => ({ type: 'events', job: kind, events: stamped(events) })),
  ];
}

/** Needs `npm run build` first. `sent` collects what the page sends to the editor, and `onMessage` may answer it. */
export async function openPage({
  programs = findPrograms(),
  width = 900,
  height = 700,
  view = 'inspector',
  onMessage,
} = {}) {
  const themes = await loadThemes(programs);
  const browser = await launchBrowser(programs.browser);
  const page = await browser.newPage({ viewport: { width, height } });
  const [sent, errors] = [[], []];
  page.on('pageerror', (error) => errors.push(error.stack));
  await page.route('**', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: html(view) });
    return route.fulfill({ body: readFileSync(join(projectRoot, 'dist/webview', pathname)) });
  });
  await page.exposeFunction('toEditor', (message) => void (sent.push(message), onMessage?.(message)));
  await page.addInitScript(`window.acquireVsCodeApi = () => ({
    postMessage: (message) => toEditor(message),
    getState: () => JSON.parse(sessionStorage.state ?? 'null') ?? undefined,
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  })`);
  await page.goto(ORIGIN);

  const setTheme = (name) =>
    page.evaluate(({ variables, defaults, kind }) => {
      document.documentElement.setAttribute('style', variables);
      document.querySelector('#defaults').textContent = defaults;
      document.body.className = kind;
    }, themes[name]);
  await setTheme('dark');

  return {
    page,
    sent,
    errors,
    /** `dark`, `light` or `contrast`. */
    setTheme,
    /** Sends messages as the editor would, and waits until they are drawn. A file's `bytes` are given as text. */
    post: (...messages) =>
      page.evaluate((json) => {
        for (const data of JSON.parse(json, (key, value) =>
          key === 'bytes' && typeof value === 'string' ? new TextEncoder().encode(value) : value,
        ))
          window.dispatchEvent(new MessageEvent('message', { data }));
        return new Promise((resolve) => requestAnimationFrame(resolve));
      }, JSON.stringify(messages)),
    /** One picture of the page in each theme, wide and at 400 px. Yields what axe-core finds in any of them. */
    async look(path) {
      const [rows, violations] = [[], new Set()];
      for (const theme of Object.keys(themes)) {
        await setTheme(theme);
        for (const each of [400, width]) {
          await page.setViewportSize({ width: each, height });
          rows.push(`<img src="data:image/png;base64,${(await page.screenshot()).toString('base64')}">`);
        }
        for (const violation of await seriousViolations(page)) violations.add(`${theme} ${violation}`);
      }
      await setTheme('dark');
      const sheet = await browser.newPage({ viewport: { width: width + 410, height } });
      await sheet.setContent(
        `<body style="margin:0;display:flex;flex-wrap:wrap;gap:10px;background:gray">${rows.join('')}`,
      );
      await sheet.screenshot({ path, fullPage: true });
      await sheet.close();
      return [...violations];
    },
    close: () => browser.close(),
  };
}
