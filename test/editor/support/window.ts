import { beforeEach } from 'vitest';

const TIMEOUT_MS = Number(process.env.EDITOR_WAIT_MS ?? 45_000);

/** Opens a folder or .code-workspace file in a new window, and offers what a user does there. */
export async function openWindow(editor, path, pageOptions = {}) {
  const page = await editor.browser.newPage({ viewport: { width: 1400, height: 900 }, ...pageOptions });
  page.setDefaultTimeout(TIMEOUT_MS);
  const kind = path.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`${editor.url}?${kind}=${encodeURIComponent(path)}`);
  const row = (within, text) => page.locator(`${within} .monaco-list-row`).filter({ hasText: text }).first();
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();

  /** For a key press that the workbench drops if it comes a moment too early. */
  async function retry(action, outcome) {
    for (const deadline = Date.now() + TIMEOUT_MS; ;) {
      try {
        await action();
        return await outcome.waitFor({ timeout: 3000 });
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await page.keyboard.press('Escape');
      }
    }
  }

  async function quickOpen(text, label) {
    const choice = row('.quick-input-list', label);
    await retry(async () => {
      await page.locator('.command-center-center').click();
      await page.locator('.quick-input-widget input[type=text]').fill(text, { timeout: 5000 });
    }, choice);
    await choice.click();
  }

  return {
    page,
    row,
    quickOpen,
    inspector: page
      .frameLocator('iframe.webview.ready[src*="mcp-assay.mcp-assay"]')
      .frameLocator('#active-frame'),
    command: (title) => quickOpen(`>${title}`, title),
    statusItem: (text) => page.locator('.statusbar-item').filter({ hasText: text }),
    /** A line of an open file. The editor draws spaces as U+00A0, which a string matches and a pattern does not. */
    line: (text) => page.locator('.editor-instance .view-line').filter({ hasText: text }).first(),
    async openFile(file, line = 1, column = 1) {
      const name = file.split('/').at(-1);
      await quickOpen(`${file}:${line}:${column}`, name);
      await page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${name}"]`).waitFor();
    },
    /** In the trust editor, once it has been opened. */
    async grantTrust() {
      await page
        .locator('.workspace-trust-editor .monaco-button')
        .filter({ hasText: /^Trust/ })
        .first()
        .click();
      await this.statusItem('Restricted Mode').waitFor({ state: 'detached' });
      await page
        .locator('.monaco-modal-editor-block')
        .getByRole('button', { name: /^Close/ })
        .first()
        .click();
    },
    async showServers() {
      await page.locator('.activitybar .action-label[aria-label^="MCP Assay"]').click();
    },
    async quickFix(title) {
      await retry(() => page.keyboard.press('ControlOrMeta+.'), row('.action-widget', title));
      // A click lands on the layer that guards the menu against stray pointers.
      while (!(await row('.action-widget', title).getAttribute('class')).includes('focused')) {
        await page.keyboard.press('ArrowDown');
      }
      await page.keyboard.press('Enter');
    },
  };
}

export function screenshotFailures(pageOf) {
  beforeEach(({ onTestFailed, task }) => {
    const path = `.vscode-test/${task.name.replace(/\W+/g, '-')}.png`;
    onTestFailed(() => pageOf().screenshot({ path }));
  });
}
