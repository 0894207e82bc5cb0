// The HTML report, made by the npm package and opened as a file. LOOK=FOLDER also saves pictures.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, onTestFinished, test } from 'vitest';
import { render } from '../../server/src/jobs/render.ts';
import { exampleReports, finding, findingsReport, HOSTILE } from '../report/support.ts';
import { projectRoot, workspace } from '../support/cli.ts';
import { launchBrowser } from './support/browser.ts';
import { seriousViolations } from './support/page.ts';

const programs = inject('programs');

/** The command as npm would install it. Without the scripts, as packing would build again. */
function packedCli() {
  const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  const folder = workspace({ 'package.json': { ...manifest, scripts: {} } });
  for (const name of ['.npmignore', 'dist'])
    cpSync(join(projectRoot, name), join(folder, name), { recursive: true });
  const tarball = execFileSync('npm', ['pack', '--silent'], { cwd: folder, encoding: 'utf8' }).trim();
  const installed = workspace();
  execFileSync('tar', ['-xzf', join(folder, tarball), '-C', installed]);
  return join(installed, 'package', manifest.bin['mcp-assay']);
}

async function open(file) {
  const browser = await launchBrowser(programs.browser);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 960, height: 640 } });
  const faults = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { page, faults, tab: (name) => page.getByRole('tab', { name, exact: true }).click() };
}

test.skipIf(programs.missing)(
  'a check and a run can be read with no editor, and payloads only on request',
  async () => {
    const { root } = await exampleReports(workspace(), ['check', 'run']);
    const cli = packedCli();
    const share = (...args) =>
      spawnSync(process.execPath, [cli, 'report', 'out/check.json', 'out/run.json', ...args], { cwd: root });
    expect([share('--out', 'bare.html').status, share('--payloads', '--out', 'full.html').status]).toEqual([
      1, 1,
    ]);
    const result = 'No issue has that id';
    expect(
      ['bare', 'full'].map((name) => readFileSync(join(root, `${name}.html`), 'utf8').includes(result)),
    ).toEqual([false, true]);

    const { page, faults, tab } = await open(join(root, 'full.html'));
    await page.getByRole('button', { name: /^read-by-topic/ }).click();
    await page.getByText('first wrong step').waitFor();
    await page.getByText(result).first().click();
    for (const name of ['Trace', 'Check', 'Run', 'Triage']) {
      await tab(name);
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        expect(await seriousViolations(page)).toEqual([]);
        if (process.env.LOOK)
          await page.screenshot({ path: join(process.env.LOOK, `${name}-${colorScheme}.png`) });
      }
      // One that needs an editor throws. Those that a click reveals come later in the list.
      await page.evaluate(async (title) => {
        for (let at = 0, button; (button = document.querySelectorAll('.screen button')[at]); at++) {
          button.click();
          await new Promise((resolve) => setTimeout(resolve));
          [...document.querySelectorAll('[role=tab]')].find((each) => each.textContent === title).click();
          await new Promise((resolve) => setTimeout(resolve));
        }
      }, name);
    }
    await tab('Check');
    await page.locator('.preview', { hasText: 'search_issues first' }).waitFor();
    expect(faults).toEqual([]);

    await page.goto(pathToFileURL(join(root, 'bare.html')).href);
    await page.getByRole('button', { name: /^read-by-topic/ }).click();
    await page.getByText('This page holds verdicts only').waitFor();
    await page.getByRole('tab', { name: 'Expected' }).waitFor();
    expect(faults).toEqual([]);
  },
);

test.skipIf(programs.missing)(
  "a server's text stays text, and the page runs no script but its own",
  async () => {
    const root = workspace();
    const text = HOSTILE.join('');
    const report = findingsReport([finding({ tool: text, message: text })], { server: { name: text } });
    writeFileSync(join(root, 'page.html'), await render([report], 'html', { root }));
    const { page, faults } = await open(join(root, 'page.html'));
    expect(await page.locator('.finding .message').textContent()).toContain(HOSTILE[0] + HOSTILE[1]);
    expect([await page.locator('img, a').count(), await page.locator('script').count(), faults]).toEqual([
      0,
      2,
      [],
    ]);
    const ran = await page.evaluate(() => {
      document.body.append(
        Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
      );
      return window.ran;
    });
    expect(ran).toBeUndefined();
  },
);
